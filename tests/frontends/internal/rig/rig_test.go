//go:build frontends && linux

package rig

import (
	"io"
	"net"
	"strings"
	"testing"
)

func TestOnlyLoopback(t *testing.T) {
	lo, eth := net.Interface{Name: "lo", Flags: net.FlagLoopback}, net.Interface{Name: "eth0"}
	if err := onlyLoopback([]net.Interface{lo}); err != nil {
		t.Errorf("loopback alone: %v", err)
	}
	for _, interfaces := range [][]net.Interface{nil, {eth}, {lo, eth}} {
		if onlyLoopback(interfaces) == nil {
			t.Errorf("%v is accepted", interfaces)
		}
	}
}

func TestScreen(t *testing.T) {
	for _, c := range []struct{ name, output, want string }{
		{"colours and titles", "\x1b[1;31mred\x1b[0m\x1b]0;title\a\x1b]8;;link\x1b\\!", "red!\n"},
		{"one cell redrawn", "first\x1b[1;2Hr\x1b[Gt\x1b[Cu", "trust\n"},
		{"line erased", "one\r\ntwo\x1b[A\x1b[2K", "two\n"},
		{"rest of the screen erased", "one\r\ntwo\x1b[1;3H\x1b[J", "on\n"},
		{"scrolled away", "one" + strings.Repeat("\r\n", rows) + "two", "two\n"},
		{"wrapped", strings.Repeat("x", columns+1), strings.Repeat("x", columns) + "\nx\n"},
	} {
		s := newScreen()
		s.follow(strings.NewReader(c.output), io.Discard)
		if got := s.String(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
