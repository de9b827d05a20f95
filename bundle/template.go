package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/bom"
)

// templateSuffix marks a file that is rendered, and is dropped from its name.
const templateSuffix = ".tmpl"

// emitFunc is appended to every action that prints, so that each value is checked and escaped.
const emitFunc = "_emit"

// values returns what templates are rendered with.
func (s *Set) values(frontend string) map[string]any {
	vars := map[string]any{}
	maps.Copy(vars, s.Config.Vars)
	return map[string]any{
		"vars": vars, "home": s.env.Home, "workspace": s.Config.WorkspaceIn(s.env.Home), "frontend": frontend,
	}
}

func (b *Bundle) parseTemplates() (problems []error) {
	for i, f := range b.files {
		if f.name() == f.Path || f.SHA256 == "" || top(f.Path) == casesDir {
			continue
		}
		text, err := b.content(f)
		if err == nil {
			b.files[i].template, err = parseTemplate(f.Path, string(text))
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s; correct the template", b.templateError(err)))
		}
	}
	return problems
}

// templateError makes a message of the template package start with the file.
func (b *Bundle) templateError(err error) string {
	if rest, ok := strings.CutPrefix(err.Error(), "template: "); ok {
		return b.at(rest)
	}
	return err.Error()
}

func parseTemplate(name, text string) (*template.Template, error) {
	t, err := template.New(name).Option("missingkey=error").Funcs(template.FuncMap{
		"json":  func(v any) (encoded, error) { text, err := toJSON(v); return encoded(text), err },
		"shell": func(v any) (string, error) { text, err := toText(v); return shell.Quote(text), err },
	}).Parse(text)
	if err != nil {
		return nil, err
	}
	for _, part := range t.Templates() {
		routeActions(part.Root)
		meterTemplate(part.Root)
	}
	return t, nil
}

// routeActions pipes each action below a node through emitFunc.
func routeActions(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch n := node.(type) {
		case *parse.ActionNode:
			if len(n.Pipe.Decl) == 0 {
				n.Pipe.Cmds = append(n.Pipe.Cmds, command(n.Pos, emitFunc))
			}
		case *parse.IfNode:
			branch = n.BranchNode
		case *parse.RangeNode:
			branch = n.BranchNode
		case *parse.WithNode:
			branch = n.BranchNode
		}
		routeActions(branch.List)
		routeActions(branch.ElseList)
	}
}

// expand renders a template.
func (b *Bundle) expand(f file, values map[string]any) ([]byte, error) {
	out := &output{isJSON: slices.Contains([]string{".json", ".jsonc", ".jsonl"}, path.Ext(f.name()))}
	t, err := f.template.Clone()
	if err == nil {
		err = t.Funcs(new(budget).funcs()).Funcs(template.FuncMap{emitFunc: out.emit}).Execute(out, values)
	}
	if err != nil {
		return nil, b.explain(f, err)
	}
	if out.isJSON && path.Ext(f.name()) != ".jsonl" {
		// The parser wants a line end after a last comment, and no byte order mark.
		text := slices.Concat(bom.Trim(out.data), []byte("\n"))
		if _, err := hujson.Parse(text); err != nil {
			return nil, fmt.Errorf("%s: once rendered it is not JSON (%s); correct the template",
				b.at(f.Path), strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	return out.data, nil
}

// explain turns an error of the template package into a message with a position and a next step.
func (b *Bundle) explain(f file, err error) error {
	position, rest, hasPosition := strings.Cut(b.templateError(err), ": executing ")
	_, rest, _ = strings.Cut(rest, " at <")
	action, cause, _ := strings.Cut(rest, ">: ")
	action = unmetered(action)
	missing := strings.HasPrefix(cause, "map has no entry")
	switch {
	case !hasPosition:
		return fmt.Errorf("%s: %w; correct the template", b.at(f.Path), err)
	case errors.Is(err, errTooMuchWork):
		_, limit, _ := strings.Cut(cause, errTooMuchWork.Error())
		return fmt.Errorf("%s: %w%s; simplify the template", position, errTooMuchWork, limit)
	case missing && strings.Contains(action, ".vars."), errors.Is(err, errNoValue):
		return fmt.Errorf("%s: %s is not set; add it under [vars] in the config",
			position, strings.Replace(action, emitFunc, "a variable", 1))
	case missing:
		return fmt.Errorf("%s: %s is not set; a template has .vars.NAME, .home, .workspace and .frontend",
			position, action)
	}
	return fmt.Errorf("%s: %s; correct the template", position, cause)
}

// errNoValue is what index gives for a missing key, which missingkey does not cover.
var errNoValue = errors.New("no value")

// encoded is JSON that the template asked for.
type encoded string

func toJSON(v any) (string, error) {
	if v == nil {
		return "", errNoValue
	}
	indented, err := stamp.JSON(v)
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	err = json.Compact(&text, indented)
	return escapeForYAML(text.String()), err
}

// escapeForYAML escapes the characters that JSON allows in a string, and YAML forbids or folds.
func escapeForYAML(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || strings.ContainsRune("\ufeff\ufffe\uffff", r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func toText(v any) (string, error) {
	if v == nil {
		return "", errNoValue
	}
	return fmt.Sprint(v), nil
}

// output is what a template has printed so far. In JSON it follows strings
// and comments, so that a value never becomes syntax.
type output struct {
	data   []byte
	isJSON bool
	// closer ends the string or comment that the output is in, if any.
	closer string
	// scanned is how much of data closer accounts for.
	scanned int
}

func (o *output) Write(p []byte) (int, error) {
	if len(o.data)+len(p) > tomlfile.MaxSize {
		return 0, fmt.Errorf("it renders to more than %d MiB", tomlfile.MaxSize>>20)
	}
	o.data = append(o.data, p...)
	return len(p), nil
}

// emit returns the text to print for a value, escaped for the current position in the output.
func (o *output) emit(v any) (string, error) {
	text, err := toText(v)
	if err != nil || !o.isJSON {
		return text, err
	}
	o.scan()
	if o.closer == "" {
		if _, ok := v.(encoded); ok {
			return text, nil
		}
		return toJSON(v)
	}
	text, err = toJSON(text)
	if err != nil {
		return "", err
	}
	if o.closer == "*/" {
		text = strings.ReplaceAll(text, "/", `\/`)
	}
	return text[1 : len(text)-1], nil
}

func (o *output) scan() {
	for o.scanned < len(o.data) {
		at := func(s string) bool { return bytes.HasPrefix(o.data[o.scanned:], []byte(s)) }
		step := 1
		switch {
		case o.closer == `"` && at(`\`):
			step = 2
		case o.closer != "":
			if at(o.closer) {
				step, o.closer = len(o.closer), ""
			}
		case at(`"`):
			o.closer = `"`
		case at("//"):
			o.closer = "\n"
		case at("/*"):
			step, o.closer = 2, "*/"
		}
		o.scanned += step
	}
}
