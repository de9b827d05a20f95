package secret

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/hooks/shell"
)

// upload is what a command hands to the network.
type upload struct {
	files, texts []shell.Word
	// logins are the texts that authenticate the request, such as headers.
	// One secret is expected there, but not a whole file.
	logins []shell.Word
	stdin  bool
	// own is set if the user has an account at the other end, so that the
	// secret may belong there.
	own bool
	// hosts are the destinations, where they may be the machine itself.
	hosts []shell.Word
}

// uploadOf parses inv, and reports false if it sends nothing.
func uploadOf(inv *shell.Invocation) (upload, bool) {
	switch inv.Program {
	case "curl":
		return curl(inv), true
	case "wget":
		opts := shell.Syntax{
			Short: "O:o:P:U:",
			Long:  "post-file: body-file: post-data: body-data: header: password: user: method:",
		}.Parse(inv.Args)
		u := upload{hosts: opts.Operands, logins: opts.Values("--header", "--password", "-U")}
		u.texts = append(opts.Values("--post-data", "--body-data"), opts.Operands...)
		u.addFiles(opts.Values("--post-file", "--body-file")...)
		return u, true
	case "http", "https", "xh":
		opts := shell.Syntax{Short: "a:o:", Long: "auth: cert: cert-key: output:"}.Parse(inv.Args)
		u := upload{stdin: true, hosts: opts.Operands}
		u.addFields(opts.Operands, "@")
		return u, true
	case "nc", "ncat", "netcat", "socat", "telnet", "websocat":
		u := upload{stdin: true, hosts: shell.Syntax{Short: "w:q:p:"}.Parse(inv.Args).Operands}
		u.addFields(u.hosts, "FILE:", "OPEN:", "file:", "open:")
		return u, true
	case "openssl":
		return upload{stdin: true}, has(inv.Args, "s_client")
	case "dig", "nslookup", "host", "ping":
		return upload{texts: inv.Args}, true
	case "mail", "mailx", "sendmail", "mutt", "msmtp":
		return upload{stdin: true, texts: inv.Args, files: after(inv.Args, "-a", "-A", "--attach")}, true
	case "pastebinit", "wgetpaste", "gist", "ffsend", "croc", "wormhole":
		return upload{stdin: true, files: inv.Args}, true
	case "gh", "glab":
		return forge(inv)
	case "ssh":
		return upload{stdin: true, own: true, logins: inv.Args}, true
	case "scp", "rsync":
		sources, target := copied(inv)
		return upload{files: sources, own: true}, isRemote(target)
	case "aws", "gsutil", "gcloud", "rclone", "s3cmd", "az", "kubectl":
		return bucket(inv)
	}
	return upload{}, false
}

func curl(inv *shell.Invocation) upload {
	opts := shell.Syntax{
		Short: "A:b:c:d:D:e:E:F:H:K:m:o:T:u:U:w:x:X:",
		Long: `data: data-binary: data-ascii: data-raw: data-urlencode: json: form: form-string: upload-file:
			header: user: url: oauth2-bearer: cookie: key: cert: cacert: pass: netrc-file: config: output: request:
			max-time: proxy: retry:`,
	}.Parse(inv.Args)
	u := upload{hosts: append(opts.Values("--url"), opts.Operands...)}
	u.logins = opts.Values("-H", "--header", "-u", "--user", "--oauth2-bearer", "-b", "--cookie")
	u.texts = append(opts.Values("--data-raw", "--form-string", "-A", "-e"), u.hosts...)
	u.addFiles(opts.Values("-T", "--upload-file")...)
	fields := opts.Values("-d", "--data", "--data-binary", "--data-ascii", "--data-urlencode", "--json", "-F", "--form")
	u.addFields(fields, "@", "=<")
	return u
}

// forge parses gh and glab.
func forge(inv *shell.Invocation) (upload, bool) {
	opts := shell.Syntax{
		Short: "b:d:f:F:H:R:t:",
		Long:  "body: body-file: desc: field: filename: raw-field: header: input: notes: notes-file: title:",
	}.Parse(inv.Args)
	if len(opts.Operands) < 2 || !opts.Operands[0].Is("gist", "snippet", "issue", "pr", "mr", "release", "api") {
		return upload{}, false
	}
	u := upload{texts: opts.Values("-b", "--body", "-t", "--title", "--notes", "-f", "--raw-field")}
	u.addFiles(opts.Values("--body-file", "--notes-file", "--input")...)
	if opts.Operands[0].Is("api") {
		u.addFields(opts.Values("-F", "--field"), "@")
		return u, true
	}
	u.addFiles(opts.Values("-F")...)
	if opts.Operands[0].Is("gist", "snippet", "release") && opts.Operands[1].Is("create", "new", "edit", "upload") {
		u.addFiles(opts.Operands[2:]...)
		u.stdin = u.stdin || len(u.files) == 0
	}
	return u, true
}

// bucket reads a copy to cloud storage or to a pod.
func bucket(inv *shell.Invocation) (upload, bool) {
	opts := shell.Syntax{Long: "body: file: profile: region: acl: exclude: endpoint-url:"}.Parse(inv.Args)
	u := upload{own: true}
	if has(opts.Operands, "put-object", "upload") {
		u.addFiles(opts.Values("--body", "--file")...)
		return u, true
	}
	copies := func(w shell.Word) bool { return w.Is("cp", "mv", "sync", "rsync", "copy", "copyto", "put") }
	verb := slices.IndexFunc(opts.Operands, copies)
	last := len(opts.Operands) - 1
	if verb < 0 || verb == last || !isRemote(opts.Operands[last]) {
		return u, false
	}
	u.addFiles(opts.Operands[verb+1 : last]...)
	return u, true
}

func (u *upload) addFiles(files ...shell.Word) {
	for _, w := range files {
		if w.Is("-", "/dev/stdin") {
			u.stdin = true
		} else {
			u.files = append(u.files, w)
		}
	}
}

// addFields adds texts in which a marker introduces a file, as in name=@file.
func (u *upload) addFields(fields []shell.Word, markers ...string) {
	for _, w := range fields {
		u.texts = append(u.texts, w)
		for _, marker := range markers {
			name, _, ok := strings.Cut(w.Text, marker)
			if !ok || strings.ContainsAny(strings.TrimSuffix(name, "="), `={" `) {
				continue
			}
			if file, ok := w.CutPrefix(name + marker); ok {
				if text, _, typed := strings.Cut(file.Text, ";"); typed && file.Known {
					file = shell.Literal(text)
				}
				u.addFiles(file)
			}
		}
	}
}

// checkSend checks what inv sends, given the secret that is piped to it.
func (t *tracer) checkSend(inv *shell.Invocation, piped leak) {
	u, ok := uploadOf(inv)
	if !ok {
		return
	}
	var l leak
	if u.stdin {
		l = piped.or(t.redirected(inv))
	}
	for _, w := range u.files {
		if strings.HasPrefix(w.Text, "~/") { // after an @, where the shell leaves it
			l = l.or(t.namedLeak(w.Text, true))
		} else if !isRemote(w) {
			l = l.or(t.wordLeak(inv, w, true))
		}
	}
	for _, w := range u.texts {
		if v := t.valueLeak(w); v.form > fetched || v.found() && !isLoginField(w) {
			l = l.or(v)
		}
	}
	for _, w := range u.logins {
		if v := t.valueLeak(w); v.form > fetched && !isSingleToken(v) {
			l = l.or(v)
		}
	}
	local := slices.ContainsFunc(u.hosts, isLoopback) && !slices.ContainsFunc(u.hosts, func(w shell.Word) bool {
		return strings.Contains(w.Text, "://") && !isLoopback(w)
	})
	if len(u.hosts) > 0 && !slices.ContainsFunc(u.hosts, func(w shell.Word) bool { return w.Prefix() != "" }) {
		l.guessed = true // the other end may be this machine
	}
	t.reportSent(l, inv.Program, u.own || local)
}

// reportSent adds the verdict for a secret that a program sends to the network. mayBelong is set if the other end
// is the user's own.
func (t *tracer) reportSent(l leak, by string, mayBelong bool) {
	mayBeIntended := l.form == variable || mayBelong && l.form != privateKey
	switch {
	case !l.found():
	// Nothing secret is sent.
	case mayBeIntended || l.guessed:
		t.answer.Add(copyRule.Verdict(
			"%s may send %s over the network. To authenticate, use a header or the program's login option.",
			by, l.subject()))
	default:
		t.answer.Add(sendRule.Verdict(
			"%s would send %s over the network. Share a copy without the values, such as .env.example.",
			by, l.subject()))
	}
}

// isSingleToken reports a file that holds one token, and so may fill a header.
func isSingleToken(l leak) bool {
	return l.form == contents && (strings.HasSuffix(l.what, "token") || strings.HasPrefix(l.what, "/run/secrets/"))
}

// isLoginField reports whether a word gives its secret as the field that a server
// asks for: password=$P, {"token": "$T"}, Authorization:$T or //user:$P@host.
func isLoginField(w shell.Word) bool {
	if strings.Contains(w.Text, "://") && strings.Contains(w.Text, "@") {
		return true
	}
	parts := strings.Split(w.Text, "$")
	return slices.ContainsFunc(parts[:len(parts)-1], func(before string) bool {
		before = strings.TrimRight(strings.TrimSuffix(before, "Bearer "), `=:"' `)
		name := before[strings.LastIndexAny(before, `?&{,"' `)+1:]
		return name == "key" || name == "appid" || mask.IsSecretName(name)
	})
}

// isRemote reports a word of the form host:path or scheme://path.
func isRemote(w shell.Word) bool {
	host, _, ok := strings.Cut(w.Text, ":")
	return ok && !strings.Contains(host, "/")
}

func isLoopback(w shell.Word) bool {
	host := w.Text
	if _, rest, ok := strings.Cut(host, "://"); ok {
		host = rest
	}
	host, _, _ = strings.Cut(host, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	if strings.HasPrefix(host, "[::1]") || host == "::1" {
		return true
	}
	host, _, _ = strings.Cut(host, ":")
	address, err := netip.ParseAddr(host)
	if err != nil {
		return host == "localhost"
	}
	return address.IsLoopback() || address.IsUnspecified()
}
