// Package mailbox keeps what hooks in the background have to tell the model,
// until a later event of their session can carry it.
package mailbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	// maxMessages is how many messages wait in a box. The oldest make room.
	maxMessages = 32
	// maxMessage is the size in bytes of the largest message.
	maxMessage = 128 << 10
	// enough is the size in bytes after which one event takes no further message.
	enough = 64 << 10
	// maxAge is how long a box is kept after its last use.
	maxAge = 24 * time.Hour
)

// Box is the mailbox of one session: a folder with a file for each message.
type Box struct{ dir string }

// Open returns a session's box in the folder of all boxes. Nothing is on disk until a message is posted.
func Open(folder, session string) Box {
	return Box{filepath.Join(folder, stamp.Sum([]byte(session))[:32])}
}

// Post leaves a message.
func (b Box) Post(text string) error {
	if err := os.MkdirAll(b.dir, 0o700); err != nil {
		return err
	}
	waiting := b.messages()
	for _, name := range waiting[:max(0, len(waiting)+1-maxMessages)] {
		_ = safefs.Remove(b.dir, name) // it may just have been taken
	}
	text = strings.ToValidUTF8(text[:min(len(text), maxMessage)], "")
	name := fmt.Sprintf("%020d-%d.txt", time.Now().UnixNano(), os.Getpid())
	return safefs.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o600)
}

// Take removes messages and returns them, oldest first. Of several processes
// that ask at once, only one gets each.
func (b Box) Take() (texts []string) {
	size := 0
	for _, name := range b.messages() {
		path := filepath.Join(b.dir, name)
		claimed := safefs.TempName(path)
		if safefs.Rename(path, claimed) != nil {
			continue // another process has taken it
		}
		data, err := safefs.ReadFile(claimed, maxMessage)
		_ = safefs.Unstage(path) // what stays goes with the box
		if err != nil {
			continue
		}
		texts = append(texts, string(data))
		size += len(data)
		if size >= enough {
			break
		}
	}
	return texts
}

// messages lists the files of the box, oldest first.
func (b Box) messages() (names []string) {
	entries, _ := os.ReadDir(b.dir) // most sessions have no box
	for _, entry := range entries {
		if !safefs.IsTemp(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// ClearOld removes the boxes that have not been used for a day.
func ClearOld(folder string) {
	boxes, _ := os.ReadDir(folder) // what stays is tried again next time
	for _, box := range boxes {
		info, err := box.Info()
		if err == nil && time.Since(info.ModTime()) > maxAge {
			_ = safefs.RemoveBelow(folder, box.Name())
		}
	}
}
