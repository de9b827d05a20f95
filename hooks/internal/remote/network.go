package remote

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

var (
	curlSyntax = shell.Syntax{
		Short: "A:b:c:d:D:e:E:F:H:K:m:o:T:u:w:x:X:",
		Long: `cacert: cert: connect-timeout: cookie: data: data-binary: data-raw: data-urlencode: form:
			header: json: key: max-time: oauth2-bearer: output: proxy: request: resolve: retry: unix-socket:
			upload-file: url: user: user-agent: write-out:`,
	}
	wgetSyntax = shell.Syntax{
		Short: "o:O:T:t:U:",
		Long:  "body-data: header: method: output-document: password: post-data: user:",
	}
	httpieSyntax = shell.Syntax{Short: "a:A:o:p:", Long: "auth: auth-type: output: print: session: timeout: verify:"}
	rsyncSyntax  = shell.Syntax{
		Short: "B:e:f:M:T:",
		Long: `bwlimit: chmod: chown: exclude: exclude-from: files-from: filter: include: port: rsh:
			rsync-path: timeout:`,
	}
)

// checkRequest checks an HTTP client.
func (c call) checkRequest() finding {
	method, urls := c.httpRequest()
	for _, url := range urls {
		host, route := splitURL(url.Text)
		isForge := host == "api.github.com" || strings.HasPrefix(route, "/api/v4/projects/")
		switch {
		case isLocal(host) && !c.onServer:
		// A server on this machine is taken to be for development.
		case method == "DELETE", method == "POST" && strings.HasSuffix(route, "/_delete_by_query"):
			return finding{rule: destroy, does: "delete the resource at that URL"}
		case !list.Has("POST PUT PATCH", method):
		// The request only reads.
		case !isForge || route == "/graphql":
			if f := c.checkPost(method, url.Text); f.rule != nil {
				return f
			}
		case strings.HasSuffix(route, "/merge"):
			return finding{rule: merge, does: merges}
		case method != "POST" || !pattern.Fits("*/comments|*/reviews|*/replies|*/notes|*/discussions|/markdown", route):
			return finding{rule: forgeEdit, does: changesForge}
		}
	}
	return finding{}
}

func (c call) httpRequest() (method string, urls []shell.Word) {
	switch c.program {
	case "curl":
		opts := curlSyntax.Parse(c.args)
		given, ok := opts.Value("-X", "--request")
		if !ok && opts.Has(strings.Fields(bodyOptions)...) && !opts.Has("-G", "--get") {
			given.Text = "POST"
		}
		return strings.ToUpper(given.Text), slices.Concat(opts.Operands, opts.Values("--url"))
	case "wget":
		opts := wgetSyntax.Parse(c.args)
		given, ok := opts.Value("--method")
		if !ok && opts.Has("--post-data") {
			given.Text = "POST"
		}
		return strings.ToUpper(given.Text), opts.Operands
	case "http", "https", "xh", "xhs", "curlie":
		if opts := httpieSyntax.Parse(c.args); len(opts.Operands) > 1 && !opts.Has("--offline") {
			return strings.ToUpper(opts.Operands[0].Text), opts.Operands[1:2]
		}
	}
	return "", nil
}

// splitURL does not use net/url: the scheme may be missing, and any part unknown.
func splitURL(url string) (host, route string) {
	url, _, _ = strings.Cut(url, "?")
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	host, route, _ = strings.Cut(url, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		host = host[:i]
	}
	return strings.ToLower(strings.Trim(host, "[]")), "/" + route
}

func isLocal(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || addr.IsUnspecified()
	}
	return host == "" || pattern.Fits("localhost|*.localhost|*.test|host.docker.internal", host)
}

// checkMirror checks an rsync that deletes on another host.
func (c call) checkMirror() finding {
	if c.program != "rsync" {
		return finding{}
	}
	opts := rsyncSyntax.Parse(c.args)
	if len(opts.Operands) < 2 || opts.Has("-n", "--dry-run", "--list-only") {
		return finding{}
	}
	host, dir, ok := strings.Cut(opts.Operands[len(opts.Operands)-1].Text, ":")
	isOtherHost := ok && !strings.Contains(host, "/")
	isDelete := func(o shell.Option) bool { return pattern.Fits("--del|--delete*", o.Name) }
	if !isOtherHost || !slices.ContainsFunc(opts.List, isDelete) || place.IsTemporary(dir) {
		return finding{}
	}
	return finding{destroy, mirrors, "--dry-run"}
}
