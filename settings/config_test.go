package settings

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// load reads text as the config c, and returns its faults of either kind.
func load(t *testing.T, text string) (*Config, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("c", []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	c, err := Load("c", false)
	if err != nil {
		return nil, err
	}
	return c, c.File.Err()
}

func fromWindows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestEveryKeyIsRead(t *testing.T) {
	const text = `preset = "strict"
frontends = ["omp"]
workspace = "~/w/"
on_failure = "block"
ask = "deny"
keep = ["a/b"]
hooks = { a = false }
options.a.copy = ["x"]
rules."a.b" = "pass"
settings.skip = ["s"]
vars.org = "acme"
judge = { command = ["j"], thresholds = { destructive = 1 } }
[[bundle]]
source = "dir"
ref = "v1"
`
	want := &Config{
		Preset: "strict", Frontends: []string{"omp"}, Workspace: "~/w/", OnFailure: "block", Ask: "deny", Keep: []string{"a/b"},
		Hooks: map[string]bool{"a": false}, Options: map[string]map[string]any{"a": {"copy": []any{"x"}}},
		Rules: map[string]string{"a.b": "pass"}, Settings: Proposals{[]string{"s"}}, Vars: map[string]any{"org": "acme"},
		Judge: &Judge{[]string{"j"}, 15, map[string]float64{"destructive": 1}}, Bundles: []Subscription{{Source: "dir", Ref: "v1"}},
	}
	for _, text := range []string{text, fromWindows(text)} {
		got, err := load(t, text)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Config{}, "Source", "File")); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
	if got := want.WorkspaceIn("/h"); got != "/h/w" {
		t.Errorf("the workspace is %s", got)
	}
}

func TestEachFaultIsOneLineWithItsPosition(t *testing.T) {
	for text, want := range map[string]string{
		"\n[hoks]\na = true":                     `c:2:2: unknown key "hoks"; did you mean "hooks"?`,
		"[settings]\n skp = []":                  `c:2:2: unknown key "settings.skp"`,
		"\npreset = 'strickt'":                   `c:2:1: unknown preset "strickt"; did you mean "strict"?`,
		"\nask = 'no'":                           "c:2:1: unknown ask value",
		"\non_failure = 'deny'":                  "c:2:1: unknown on_failure value",
		"\nworkspace = '~bob'":                   "c:2:1: the workspace",
		"keep = ['a',\n '../b']":                 `c:2:2: "../b" is not relative`,
		"keep = ['a',\n true]":                   "c:2:2: keep[1] must be a string",
		"frontends = 'omp'":                      "c:1:1: frontends must be a list",
		"[hooks]\na = 'true'":                    "c:2:1: hooks.a must be true or false",
		"[hooks]\n\"\\u001b[2J\" = 1":            `c:2:1: hooks."\x1b[2J" must be`,
		"[rules]\na.b = 'pass'":                  "c:2:1: rules.a must be a string in quotes; put a key that contains a dot in quotes",
		"[rules]\n'a.b' = 'allow'":               `c:2:1: unknown decision "allow"`,
		"[vars]\na = { b = [nan] }":              "c:2:12: vars.a.b[0] must be a finite number",
		"[options.a]\nb = inf":                   "c:2:1: options.a.b must be a finite number",
		"\n[judge]":                              "c:2:2: the judge has no command",
		"[judge]\ncommand = 'j'":                 "c:2:1: judge.command must be a list",
		"[judge]\ncommand=['j']\ntimeout=301":    "c:3:1: the timeout is out of range",
		"[judge]\ncommand=['j']\nthresholds.x=1": `c:3:12: unknown signal "x"`,
		"[[bundle]]\nsource='a'\n[[bundle]]":     "c:3:3: this bundle has no source",
		"[[bundle]]\nsource = 1":                 "c:2:1: bundle[0].source must be a string",
		"\n[bundle]\nsource='a'":                 "c:2:2: bundle must be a list",
		"\npreset = strict":                      "c:2:10: ",
		"ask = 'deny'\nask = 'deny'":             "c:2:1: ",
		"[hooks]\n[hooks]":                       "c:2:2: ",
		"\nask = '\xff'":                         "c:2:8: ",
	} {
		for _, text := range []string{text, fromWindows(text)} {
			if _, err := load(t, text); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("%q:\n got %v\nwant %s", text, err, want)
			}
		}
	}
	if _, err := load(t, "\xff\xfea\x00"); err == nil || !strings.HasPrefix(err.Error(), "c:1:1: the file is UTF-16") {
		t.Errorf("UTF-16: %v", err)
	}
}

func TestTablesOfAManifestAreExplained(t *testing.T) {
	for text, want := range map[string][]string{
		"[[rules]]\nname = 'a'": {"c:1:3: a config has [rules], not [[rules]].", "[[policy]]", "harness.toml"},
		"[[rule]]\n[[rule]]":    {"c:1:3: a config has [rules], not [[rule]]."},
		"[rule]\n'a.b' = 'ask'": {"c:1:2: a config has [rules], not [rule]."},
		"[[hooks]]\nname = 'a'": {"c:1:3: a config has [hooks], not [[hooks]].", "on or off", "harness.toml"},
		"[hooks]\n[[hook]]":     {"c:2:3: a config has [hooks], not [[hook]]."},
		"[hook]\na = false":     {"c:1:2: a config has [hooks], not [hook]."},
		// TOML itself rejects these, whichever comes first.
		"[hooks]\n[[hooks]]": {"c:2:3: a config has [hooks], not [[hooks]]."},
		"[[rules]]\n[rules]": {"c:1:3: a config has [rules], not [[rules]]."},
		// These are not tables, or not at the top level.
		"hooks = ['a']":   {"c:1:1: hooks must be a table"},
		"rule = 'a'":      {`c:1:1: unknown key "rule"`},
		"[settings.hook]": {`c:1:11: unknown key "settings.hook"`},
	} {
		for _, text := range []string{text, fromWindows(text)} {
			_, err := load(t, text)
			for _, part := range want {
				if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
					t.Errorf("%q:\n got %v\nwant one line with %s", text, err, part)
				}
			}
		}
	}
}

func TestAWrongTableHidesNoOtherProblem(t *testing.T) {
	_, err := load(t, "preset = 'lax'\n[[rules]]")
	if err == nil || !strings.Contains(err.Error(), "not [[rules]]") || !strings.Contains(err.Error(), `"lax"`) {
		t.Errorf("got %v", err)
	}
}

func TestTheSumCoversValuesAlone(t *testing.T) {
	none, err := Load(t.TempDir()+"/none", true)
	if err != nil {
		t.Fatal(err)
	}
	for text, same := range map[string]bool{"": true, "# note\nask='prompt'": true, starter: true, "ask='deny'": false} {
		if c, err := load(t, text); err != nil || (c.Source.SHA256 == none.Source.SHA256) != same {
			t.Errorf("%q: error %v; want the same sum as no config: %t", text, err, same)
		}
	}
}

func TestOnlyAnOptionalConfigMayBeAbsent(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := Load("none", false); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a named config: %v", err)
	}
	if err := os.Symlink("none", "link"); err != nil {
		t.Fatal(err)
	}
	if _, err := Load("link", true); err == nil || Create("link", "strict") == nil {
		t.Error("a dangling link was taken for no config")
	}
}

func TestCreate(t *testing.T) {
	path := t.TempDir() + "/new/config.toml"
	if Create(path, "lax") == nil || Create(path, "strict") != nil || Create(path, "standard") == nil {
		t.Error("want only the first valid Create to work")
	}
	if c, err := Load(path, false); err != nil || c.File.Err() != nil || c.Preset != "strict" {
		t.Errorf("loaded %+v, %v", c, err)
	}
	examples := regexp.MustCompile(`(?m)^# (\[|\S+ = )`).ReplaceAllString(starter, "$1")
	if c, err := load(t, examples); err != nil || len(c.Settings.Skip) == 0 {
		t.Errorf("the starter's examples give %+v, %v", c, err)
	}
}

func TestParseProposal(t *testing.T) {
	for text, want := range map[string]string{
		`{"$schema": "x", "permissions": {"deny": ["B", "A"]}} // note`: "deny rule B; deny rule A; ",
		"{\"z\": {\"on\": true, \"list\": [{\n\"a\": 1}]}}":             `setting z.on = true; setting z.list += {"a":1}; `,
		`{"hooks": {}}`:                 `p: a proposal cannot have a "hooks" key`,
		`{"a": null}`:                   "p: a is null",
		`{"a": [null]}`:                 "p: a contains null",
		`{"permissions": []}`:           "p: permissions must be an object",
		`{"permissions": {"ask": "A"}}`: "p: permissions.ask must be a list",
		`{"permissions": {"ask": [1]}}`: "p: permissions.ask contains 1",
		"7":                             "p:1:1: ",
	} {
		entries, err := ParseProposal("p", []byte(text))
		got := ""
		for _, e := range entries {
			got += e.Noun + " " + e.Label + "; "
			if !Names(e.Label, e) || !Names(e.Path[0], e) || Names("perm", e) || Names("", e) {
				t.Errorf("%s answers to the wrong names", e.Label)
			}
		}
		if err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %q, %v, want %q", text, got, err, want)
		}
	}
}
