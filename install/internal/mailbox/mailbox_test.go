package mailbox

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func post(t *testing.T, b Box, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err := b.Post(text); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheNewestMessagesAreEachTakenOnce(t *testing.T) {
	box := Open(t.TempDir(), "../session")
	var texts []string
	for i := range maxMessages + 5 {
		texts = append(texts, strconv.Itoa(100+i))
	}
	post(t, box, texts...)
	taken := make([][]string, 4)
	var takers sync.WaitGroup
	for i := range taken {
		takers.Go(func() { taken[i] = box.Take() })
	}
	takers.Wait()
	if got := slices.Sorted(slices.Values(slices.Concat(taken...))); !slices.Equal(got, texts[5:]) {
		t.Errorf("took %q, want %q", got, texts[5:])
	}
}

func TestALongMessageIsCutAndTheNextWaits(t *testing.T) {
	box := Open(t.TempDir(), "s")
	post(t, box, strings.Repeat("x", 2*maxMessage), "next")
	if got := box.Take(); len(got) != 1 || len(got[0]) != maxMessage {
		t.Errorf("took %d messages, want one of %d bytes", len(got), maxMessage)
	}
	if got := box.Take(); !slices.Equal(got, []string{"next"}) {
		t.Errorf("then took %q", got)
	}
}

func TestOnlyOldBoxesAreCleared(t *testing.T) {
	folder := t.TempDir()
	old, recent := Open(folder, "old"), Open(folder, "recent")
	post(t, old, "a")
	post(t, recent, "b")
	then := time.Now().Add(-2 * maxAge)
	if err := os.Chtimes(old.dir, then, then); err != nil {
		t.Fatal(err)
	}
	ClearOld(folder)
	if got := append(old.Take(), recent.Take()...); !slices.Equal(got, []string{"b"}) {
		t.Errorf("%q is left", got)
	}
}
