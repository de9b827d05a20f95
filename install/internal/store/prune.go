package store

import (
	"errors"
	"os"
	"slices"

	"github.com/hookharness/harness/stamp/safefs"
)

// Limits bounds the history.
type Limits struct {
	// Applies is how many applies to each root can be rolled back.
	Applies int
	// Bytes bounds the backups. Those of a root's newest apply always stay and
	// do not count, or one huge file would push out all of the user's.
	Bytes int64
}

// Prune brings the history within its limits, and removes the user's own content last. A
// record beyond Applies loses only the backups of harness's files. Beyond Bytes, it removes
// harness's files first, then copies of settings, then the user's files, each oldest first.
func (s Store) Prune(limits Limits) error {
	defer s.sweep()
	records, unread := s.AllHistory()
	journals, unreadJournals := s.records(journalDir, isRecord)
	if unread != nil || unreadJournals != nil {
		return nil // what they refer to is unknown, so nothing may go
	}
	var older []*Record // all but the newest of each root, oldest first
	exempt := slices.Clone(journals)
	changed := map[*Record]bool{}
	seen := map[string]int{}
	for _, r := range records {
		seen[r.Path]++
		if seen[r.Path] > 1 {
			older = append(older, r)
		} else {
			exempt = append(exempt, r)
		}
		if seen[r.Path] > limits.Applies && !r.Expired {
			r.drop(Ours)
			changed[r] = true
		}
	}
	for _, r := range dropRepeats(records) {
		changed[r] = true
	}
	slices.Reverse(older)
	all, sizes := slices.Concat(records, journals), s.sizes()
	for sum := range referenced(exempt) {
		delete(sizes, sum)
	}
	for _, owner := range []Owner{Ours, Shared, Theirs} {
		for _, r := range older {
			if r.holds(owner) && total(all, sizes) > limits.Bytes {
				r.drop(owner)
				changed[r] = true
			}
		}
	}
	for r := range changed {
		if err := s.rewrite(r); err != nil {
			return err
		}
	}
	return errors.Join(s.collect(all), s.collectBases(all))
}

// dropRepeats removes from expired records the backups that a newer expired record also names,
// and returns the records that it changed. A repeat costs no bytes, so the limit on bytes
// would never remove it. records must be newest first.
func dropRepeats(records []*Record) (changed []*Record) {
	type key struct {
		root string
		Backup
	}
	seen := map[key]bool{}
	for _, r := range records {
		if !r.Expired {
			continue
		}
		had := len(r.Replaced)
		r.Replaced = slices.DeleteFunc(r.Replaced, func(b Backup) bool {
			repeat := seen[key{r.Path, b}]
			seen[key{r.Path, b}] = true
			return repeat
		})
		if len(r.Replaced) < had {
			changed = append(changed, r)
		}
	}
	return changed
}

func (r *Record) holds(owner Owner) bool {
	return slices.ContainsFunc(r.Replaced, func(b Backup) bool { return b.Owner == owner })
}

// drop gives up the backups of one owner, and with them the rollback.
func (r *Record) drop(owner Owner) {
	r.Replaced = slices.DeleteFunc(r.Replaced, func(b Backup) bool { return b.Owner == owner })
	r.Expired, r.Before, r.After, r.Attempts = true, nil, nil, nil
}

func (s Store) rewrite(r *Record) error {
	if len(r.Replaced) == 0 {
		return safefs.Remove(s.path(historyDir), r.file)
	}
	return write(s.path(historyDir, r.file), r)
}

func (s Store) sizes() map[string]int64 {
	sizes := map[string]int64{}
	for _, sum := range s.list(backupDir) {
		if info, err := os.Lstat(s.BackupPath(sum)); err == nil {
			sizes[sum] = info.Size()
		}
	}
	return sizes
}

func referenced(records []*Record) map[string]bool {
	sums := map[string]bool{}
	for _, r := range records {
		for _, b := range r.Replaced {
			sums[b.SHA256] = true
		}
	}
	return sums
}

func total(records []*Record, sizes map[string]int64) (bytes int64) {
	for sum := range referenced(records) {
		bytes += sizes[sum]
	}
	return bytes
}

// collect removes the backups that no record refers to.
func (s Store) collect(records []*Record) (err error) {
	needed := referenced(records)
	for _, sum := range s.list(backupDir) {
		if !needed[sum] {
			err = errors.Join(err, safefs.Remove(s.path(backupDir), sum))
		}
	}
	return err
}
