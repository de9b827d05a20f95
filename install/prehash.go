package install

import (
	"path"
	"sync"
	"sync/atomic"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/stamp/safefs"
)

// prehash hashes a root's stamped files in the background while the sources are read and
// rendered, which mostly uses one core.
type prehash struct {
	root  string
	stop  atomic.Bool
	done  chan struct{}
	files map[string]found
}

// readAhead reads the stamp and the sources side by side, and starts to hash the installed files.
// Only the stamp says which config is in use, but it is nearly always the one that would be chosen without it.
func (m *Machine) readAhead() {
	var stampRead sync.WaitGroup
	stampRead.Go(m.startHashing)
	if likely := m.namedConfig(nil); exists(likely.Path) {
		_, _ = m.open(likely) // the result is kept for whoever needs it, and so is an error
	}
	stampRead.Wait()
}

// startHashing starts to hash the files of the first root that has a stamp.
func (m *Machine) startHashing() {
	for _, f := range adapters.All() {
		root := f.Root(m.Env)
		st, _ := m.stamps.Read(root)
		if st == nil {
			continue
		}
		h := &prehash{root: root, done: make(chan struct{}), files: make(map[string]found, len(st.Files))}
		m.prehash = h
		never := func(string) bool { return false }
		s := &scanner{root: m.RootAt(f, root, false), folders: map[string]folder{}, follows: never}
		go func() {
			defer close(h.done)
			var files safefs.Streamer
			defer files.Close()
			for i := 0; i < len(st.Files) && !h.stop.Load(); i++ {
				if rel := st.Files[i].Path; rel != s.root.Layout.Binary() && s.folder(path.Dir(rel)) == folderReal {
					h.files[rel] = s.lookForFile(&files, rel)
				}
			}
		}()
		return
	}
}

// take stops the hashing of a root, and returns the files hashed so far. Only the first caller
// gets them, since the disk may change afterwards.
func (h *prehash) take(root string) map[string]found {
	if h == nil || h.root != root || h.stop.Swap(true) {
		return nil
	}
	<-h.done
	return h.files
}
