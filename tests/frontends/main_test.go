//go:build frontends && linux

// Package frontends_test tests harness inside the real frontends. Run it with ./run.
package frontends_test

import (
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// factsOf returns what the adapter says of the machine's frontend.
func factsOf(m *rig.Machine) frontend.Facts {
	f, _ := adapters.Find(m.Frontend.Name())
	return f.Facts()
}

// has reports each of wants that got, which what describes, does not contain.
func has(t *testing.T, what, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", what, want, tail(got))
		}
	}
}

// lacks reports each of unwanted that got, which what describes, contains.
func lacks(t *testing.T, what, got string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if i := strings.Index(got, text); i >= 0 {
			t.Errorf("%s has %q:\n%s", what, text, tail(got[:min(len(got), i+500)]))
		}
	}
}

// tail keeps a frontend's system prompt out of a failure's message.
func tail(text string) string { return text[max(0, len(text)-3000):] }

// ran checks whether the scripted `touch marker` ran.
func ran(t *testing.T, m *rig.Machine, marker string, want bool) {
	t.Helper()
	if got := m.Exists(marker); got != want {
		t.Errorf("touch %s ran: %v, want %v", marker, got, want)
	}
}
