package threeway

import "testing"

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ base, yours, source, want string }{
		"plain":             {"a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"},
		"all CRLF":          {"a\r\nb\r\nc\r\n", "A\r\nb\r\nc\r\n", "a\r\nb\r\nC\r\n", "A\r\nb\r\nC\r\n"},
		"yours became CRLF": {"a\nb\nc\n", "A\r\nb\r\nc\r\n", "a\nb\nC\n", "A\r\nb\r\nC\r\n"},
		"source became LF":  {"a\r\nb\r\nc\r\n", "A\r\nb\r\nc\r\n", "a\nb\nC\n", "A\nb\nC\n"},
		"mixed endings":     {"a\nb\r\nc\n", "A\nb\r\nc\n", "a\nb\r\nC\n", "A\nb\r\nC\n"},
		"no final newline":  {"a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"},
		"newline added":     {"a\nb\nc", "A\nb\nc\n", "a\nb\nC", "A\nb\nC\n"},
		"newline dropped":   {"a\nb\nc\n", "A\r\nb\r\nc", "a\nb\nC\n", "A\r\nb\r\nC"},
		"the same change":   {"a\n", "b\n", "b\n", "b\n"},
		"clash":             {"a", "b", "c", "<<<<<<< yours\nb\n=======\nc\n>>>>>>> source\n"},
		"clash in CRLF":     {"a\n", "b\r\n", "c\n", "<<<<<<< yours\r\nb\r\n=======\r\nc\r\n>>>>>>> source\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("HOME", t.TempDir())
			t.Setenv("XDG_CONFIG_HOME", "")
			got, clean, err := Merge([]byte(c.base), []byte(c.yours), []byte(c.source))
			if err != nil || string(got) != c.want || clean == HasMarkers(got) {
				t.Errorf("got %q, clean: %v, error: %v; want %q", got, clean, err, c.want)
			}
		})
	}
}
