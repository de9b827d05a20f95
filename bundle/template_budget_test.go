package bundle

import (
	"strings"
	"testing"
)

func TestATemplateHasABoundOnItsWork(t *testing.T) {
	for text, want := range map[string]string{
		`{{range 100000}}{{range 100000}}{{end}}{{end}}`:                      "million steps",
		`{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`:               "1000 deep",
		`{{$s := "ab"}}{{range 60}}{{$s = print $s $s}}{{end}}`:               "64 MiB",
		`{{$s := "\\"}}{{range 60}}{{$s = $s | js}}{{end}}`:                   "64 MiB",
		`{{$s := printf "` + strings.Repeat("%999999[1]d", 5000) + `" 1}}`:    "64 MiB",
		`{{$s := printf "` + strings.Repeat("%[1]*[1]d", 5000) + `" 999999}}`: "64 MiB",
	} {
		_, err := renderFolders("", teamFolder(t, "harness.toml", `name = "team"`, "hooks/a.tmpl", text))
		wantAll(t, err, "hooks/a.tmpl:1", "too much work", want)
	}
}

func TestJSONEscapesWhatYAMLForbidsOrFolds(t *testing.T) {
	got, err := toJSON("é\x7f\u0085\u009f\u2028\ufeff\uffff")
	if want := `"é\u007f\u0085\u009f\u2028\ufeff\uffff"`; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestALargeBundleIsJudgedByItsSizes(t *testing.T) {
	asked := false
	limit := sizeLimit{sizesExceedLimit: func() bool { asked = true; return true }}
	if limit.exceeded(8<<20) || asked {
		t.Error("an ordinary bundle had its sizes looked up")
	}
	if !limit.exceeded(1) {
		t.Error("a bundle that is too large is read on")
	}
}
