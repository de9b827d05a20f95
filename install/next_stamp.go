package install

import (
	"bytes"
	"maps"
	"slices"

	"github.com/hookharness/harness/stamp"
)

// changesStamp reports whether applying the plan would change the stamp on disk.
func (p *Plan) changesStamp() bool {
	next := p.nextStamp()
	if next == nil || p.installed.onDisk == nil {
		return next != nil || p.installed.onDisk != nil || p.installed.stampErr != nil
	}
	// The shares may list 50,000 files, which are quicker to compare than to encode.
	sameShares := maps.EqualFunc(p.installed.onDisk.Shares, next.Shares, func(a, b stamp.Share) bool {
		return slices.Equal(a.Files, b.Files)
	})
	encode := func(st stamp.Stamp) []byte {
		st.Shares = maps.Clone(st.Shares)
		for name, share := range st.Shares {
			share.Files = nil
			st.Shares[name] = share
		}
		st.Files = nil // the stamp's digest covers them
		data, _ := st.Encode()
		return data
	}
	return !sameShares || !bytes.Equal(encode(*p.installed.onDisk), encode(*next))
}

// nextStamp returns the stamp that applying the plan would write, or nil if it leaves none.
func (p *Plan) nextStamp() *stamp.Stamp {
	if p.wanted.stamp == nil {
		return nil
	}
	next := *p.wanted.stamp
	next.Frontend, next.Project = p.Frontend, p.Project
	next.Above = max(p.owned.above, len(missingAbove(p.Root)))
	for dir := range p.neededDirs() {
		if p.folders[dir] == folderLinked {
			next.Links = append(next.Links, dir)
		} else if p.folders[dir] != folderReal || p.ownsDir(dir) {
			next.Dirs = append(next.Dirs, dir)
		}
	}
	next.Settings, next.Edits = p.settingsRecords(), p.editRecords()
	next.Seal()
	return &next
}

// settingsRecords returns what the next stamp must know of the settings files.
func (p *Plan) settingsRecords() []stamp.Settings {
	var records []stamp.Settings
	for _, s := range p.settings {
		records = append(records, s.record())
	}
	return filter(records, func(r stamp.Settings) bool { return len(r.Entries) > 0 || len(r.Containers) > 0 })
}
