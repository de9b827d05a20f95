package evidence

import (
	"strconv"
	"strings"
	"testing"

	"github.com/hookharness/harness/install/internal/store"
)

func TestStartsAreBoundedAndKeepTheNewest(t *testing.T) {
	records := Records{Store: store.Store{Dir: t.TempDir()}, Root: store.Root{Frontend: "claude", Path: "/r"}}
	records.Prepare = func() error { return nil }
	records.AddStart(strings.Repeat("9", 1<<20), strings.Repeat("x", 1<<20))
	if starts, _ := records.Starts(); len(starts) != 1 || len(starts[0].Session) != maxName {
		t.Fatalf("a huge start was kept as %.500v", starts)
	}
	for i := range 1000 {
		records.AddStart("2.1.358", "00000000-0000-0000-0000-"+strconv.Itoa(i))
	}
	starts, err := records.Starts()
	if err != nil || len(starts) < 100 || len(starts) > 300 || !strings.HasSuffix(starts[len(starts)-1].Session, "-999") {
		t.Fatalf("%d starts are kept, with the error %v", len(starts), err)
	}
}
