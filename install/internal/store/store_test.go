package store

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/stamp"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// apply records an apply that replaced the given contents. The first letter of each is its owner's.
func apply(t *testing.T, s Store, root Root, contents ...string) {
	r := &Record{ID: s.NextID(), Root: root}
	for _, text := range contents {
		owner := map[byte]Owner{'o': Ours, 's': Shared, 't': Theirs}[text[0]]
		r.Replaced = append(r.Replaced, Backup{File: stamp.File{Path: text, SHA256: stamp.Sum([]byte(text))}, Owner: owner})
		must(t, s.KeepBytes([]byte(text)))
	}
	must(t, s.Journal(r), s.Commit(r))
}

func backups(s Store) string {
	var texts []string
	for _, sum := range s.list(backupDir) {
		data, _ := os.ReadFile(s.BackupPath(sum))
		texts = append(texts, string(data))
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}

func TestTheUsersBytesAreTheLastToGo(t *testing.T) {
	for limits, want := range map[Limits]string{
		{3, 99}: "o1 o2 o3 s1 s2 t1 t2",
		{2, 99}: "o2 o3 s1 s2 t1 t2",
		{3, 8}:  "o3 s1 s2 t1 t2",
		{3, 6}:  "o3 s2 t1 t2",
		{3, 2}:  "o3 t2",
		{1, 0}:  "o3",
	} {
		s, root := Store{t.TempDir()}, Root{Path: t.TempDir()}
		apply(t, s, root, "o1", "s1", "t1")
		apply(t, s, root, "o2", "s2", "t2")
		apply(t, s, root, "o3")
		must(t, s.KeepBytes([]byte("orphan")), s.Prune(limits))
		if got := backups(s); got != want {
			t.Errorf("%+v keeps %s, want %s", limits, got, want)
		}
	}
}

func TestPruneAfterTheRootsLinkIsGone(t *testing.T) {
	s, root := Store{t.TempDir()}, Root{Path: t.TempDir() + "/link"}
	must(t, os.Symlink(t.TempDir(), root.Path))
	apply(t, s, root, "o1", "t1")
	apply(t, s, root, "o2")
	must(t, os.Remove(root.Path), s.Prune(Limits{1, 99}))
	if all, err := s.AllHistory(); err != nil || len(all) != 2 || !all[1].Expired {
		t.Errorf("the history is %v, %v", s.list(historyDir), err)
	}
}

func TestADamagedRecordStopsPruning(t *testing.T) {
	for _, text := range []string{"{", "{}", `{"format":2}`, `{"format":1,"after":{}}`, `{"format":1,"replaced":[{"path":"../x"}]}`} {
		s := Store{t.TempDir()}
		apply(t, s, Root{Path: "/r"})
		must(t, s.KeepBytes([]byte("t1")), os.WriteFile(s.path(historyDir, "bad.json"), []byte(text), 0o600), s.Prune(Limits{}))
		if all, err := s.AllHistory(); len(all) != 1 || err == nil || backups(s) != "t1" {
			t.Errorf("%s: %d records, %v, backups %q", text, len(all), err, backups(s))
		}
	}
}

func TestAJournalBecomesHistory(t *testing.T) {
	s, root := Store{t.TempDir()}, Root{Path: t.TempDir()}
	r := &Record{ID: s.NextID(), Root: root}
	must(t, s.Journal(r))
	if pending, err := s.Pending(root); pending == nil || s.NextID() != 2 || len(s.Roots()) != 1 || s.Lists(root) {
		t.Errorf("under way: %v, %v, %v", pending, err, s.Roots())
	}
	must(t, s.Commit(r))
	apply(t, s, Root{Path: "/other"})
	apply(t, s, root)
	pending, err := s.Pending(root)
	history, unread := s.History(root)
	must(t, err, unread, s.Forget(root))
	if pending != nil || len(history) != 2 || history[0].ID != 3 || len(s.list(historyDir)) != 1 {
		t.Errorf("done: %v, %v, then %v", pending, history, s.list(historyDir))
	}
}

func TestTheIndex(t *testing.T) {
	s, root, alias := Store{t.TempDir()}, Root{Path: t.TempDir()}, Root{Path: t.TempDir() + "/link"}
	damaged := `{"format":1,"roots":[{"root":"` + root.Path + `"},7]}`
	must(t, os.Symlink(root.Path, alias.Path), os.WriteFile(s.path(indexName), []byte(damaged), 0o600))
	must(t, s.SetListed(root, true), s.SetListed(alias, true))
	if !s.Lists(alias) || len(s.Roots()) != 1 {
		t.Errorf("mended to %v", s.Roots())
	}
	if must(t, s.SetListed(alias, false)); s.Lists(root) {
		t.Error("the root is still listed")
	}
	must(t, os.WriteFile(s.path(indexName), []byte(`{"format":2}`), 0o600))
	if err := s.SetListed(root, true); !errors.Is(err, errNewer) {
		t.Errorf("a newer index: %v", err)
	}
}

func TestKeep(t *testing.T) {
	s, path, sum := Store{t.TempDir()}, t.TempDir()+"/f", stamp.Sum([]byte("a"))
	must(t, os.WriteFile(path, []byte("b"), 0o644))
	if err := s.Keep(map[string]string{sum: path}); !errors.Is(err, stamp.ErrChanged) || s.Has(sum) {
		t.Errorf("a changed file: %v", err)
	}
	must(t, os.WriteFile(path, []byte("a"), 0o644), os.WriteFile(s.BackupPath(sum), []byte("rot"), 0o644), s.Keep(map[string]string{sum: path}))
	if info, err := os.Stat(s.BackupPath(sum)); err != nil || info.Mode() != 0o600 || backups(s) != "a" {
		t.Errorf("kept %q: %v, %v", backups(s), info, err)
	}
}

func TestTheLockOutlivesAPurge(t *testing.T) {
	home := t.TempDir()
	s := Store{home + "/.local/state/harness"}
	if s.Busy() || s.Exists() {
		t.Error("a store that was never used is busy, or was made by asking")
	}
	first, err := s.Lock(func() { t.Error("waited for nobody") })
	must(t, err)
	second, err := s.Lock(func() { must(t, s.Destroy()); first() })
	must(t, err)
	held := s.Busy()
	if second(); !held || s.Busy() {
		t.Error("Busy does not follow the lock")
	}
	must(t, s.Destroy())
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestALockThatCannotBeMadeIsAnError(t *testing.T) {
	s := Store{t.TempDir()}
	must(t, os.Symlink("no/such", s.path("lock")))
	if _, err := s.Lock(func() {}); err == nil || !strings.Contains(err.Error(), s.Dir) {
		t.Errorf("got %v", err)
	}
}
