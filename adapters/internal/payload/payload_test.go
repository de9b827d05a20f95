package payload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/stamp/bom"
)

// FuzzOpen holds the splitter against encoding/json.
func FuzzOpen(f *testing.F) {
	for _, seed := range []string{
		`{}`, ` { "a" : [ 1 , {"b":"]}"} ] , "c":null } `, `{"a":"\\","b":"\",:"}`, `{"a":1,"\u0061":-2e3}`,
		`{"s":"\ud83d\ude00\ud800\n"}`, `{"a":1}x`, `null`, `[]`, "\ufeff{}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var r Reader
		var want hooks.Object
		got, err := r.Open(data), json.Unmarshal(bom.Trim(data), &want)
		if (r.Err == nil) != (err == nil && want != nil) {
			t.Fatalf("got error %v, want %v", r.Err, err)
		}
		if r.Err != nil || !utf8.Valid(data) {
			return
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
		for key := range want {
			if s := r.String(got, key); s != want.String(key) {
				t.Fatalf("%s: got %q, want %q", key, s, want.String(key))
			}
		}
	})
}

func TestTypedValues(t *testing.T) {
	var r Reader
	o := r.Open([]byte(`{"list":["a","b"],"map":{"k":"v"},"null":null,"n":1,"bad":"a` + "\xff" + `"}`))
	got := fmt.Sprint(r.Strings(o, "list"), r.StringMap(o, "map"), r.Strings(o, "null"), r.Object(o, "absent"), r.String(o, "bad"))
	if got != "[a b] map[k:v] [] map[]a\uFFFD" || r.Err != nil || Has(o, "null") || !Has(o, "n") {
		t.Errorf("got %s, %v", got, r.Err)
	}
	r.List(o, "n")
	r.String(o, "map")
	if e := r.Finish(&hooks.Event{}); e.Name != hooks.PreToolUse || fmt.Sprint(e.Err) != "n is not a list" {
		t.Errorf("got %q, %v", e.Name, e.Err)
	}
}

func TestLimits(t *testing.T) {
	for count, fails := range map[int]bool{MaxItems: false, MaxItems + 1: true} {
		var list, files Reader
		list.List(list.Open([]byte(`{"a":[`+strings.Repeat("1,", count-1)+`1]}`)), "a")
		files.Finish(&hooks.Event{Files: make([]hooks.FileOp, count)})
		if (list.Err != nil) != fails || (files.Err != nil) != fails {
			t.Errorf("%d items: got %v and %v", count, list.Err, files.Err)
		}
	}
	var r Reader
	if r.Open(bytes.Repeat([]byte(" "), hooks.MaxEvent+1)); fmt.Sprint(r.Err) != "the event is larger than 32 MiB" {
		t.Errorf("got %v", r.Err)
	}
}

func TestSniff(t *testing.T) {
	for text, want := range map[string]string{`{"k" : "v",`: "v", `{"k":"v`: "", `{"k":1,"x":"v"}`: "", ``: ""} {
		if got := Sniff([]byte(text), "k"); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestResponseTextUndoesSetResponse(t *testing.T) {
	path := hooks.Object{"file_path": []byte(`"/a"`)}
	for _, e := range []hooks.Event{{Tool: "Bash"}, {Tool: "Read", Input: path}, {Tool: "Edit", Input: path}, {Tool: "Glob"}, {MCP: true}} {
		e.Fields = hooks.Object{}
		if SetResponse(&e, "a <b>\n"); ResponseText(&e) != "a <b>\n" {
			t.Errorf("%s: got %s", e.Tool, e.Fields["tool_response"])
		}
	}
}

func TestBuildingAnInput(t *testing.T) {
	original := hooks.Object{"old": []byte(`"a && b"`)}
	e := hooks.Event{Input: Clone(original), Files: []hooks.FileOp{{Path: "/a"}, {Path: "/b"}}}
	Rename(e.Input, "old", "new", "absent", "other")
	SetPaths(&e)
	if got := string(Marshal(e.Input)); got != `{"file_path":"/a","file_paths":["/a","/b"],"new":"a && b"}` || !Has(original, "old") {
		t.Errorf("got %s from %s", got, original)
	}
}

func TestPrintable(t *testing.T) {
	if got := mask.Printable("é\t'\n\r\x1b\u202e"); got != "é\t'\n"+`\r\x1b\u202e` {
		t.Errorf("got %q", got)
	}
}
