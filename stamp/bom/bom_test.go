package bom

import "testing"

func TestTrimRemovesOneLeadingMark(t *testing.T) {
	for text, want := range map[string]string{"": "", "a": "a", Mark + "a": "a", Mark + Mark: Mark, "a" + Mark: "a" + Mark} {
		if got := string(Trim([]byte(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestIsWide(t *testing.T) {
	for _, text := range []string{"\xff\xfea\x00", "\xfe\xff\x00a", "\x00\x00\xfe\xff", "a\x00", "\x00a"} {
		if !IsWide([]byte(text)) {
			t.Errorf("%q was taken for UTF-8", text)
		}
	}
	for _, text := range []string{"", "a", "é", Mark + "a", "\x00\x00\x00\x00"} {
		if IsWide([]byte(text)) {
			t.Errorf("%q was taken for a wide encoding", text)
		}
	}
}
