package edit

import (
	"slices"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// convertToItems converts the wanted and the recorded members to list items, if the file uses that
// form. See File.AsItem.
func (m *merger) convertToItems(recorded []stamp.Container) {
	if m.AsItem == nil {
		return
	}
	for i, e := range slices.Concat(m.want, m.had) {
		item, ok := m.asItem(e)
		if !ok {
			continue
		}
		isRecorded := i >= len(m.want)
		if isRecorded && m.isConverted(e, recorded) {
			m.remember(item.Path, nil) // remove the list with its last item, as we would have the object
		}
		e.Entry, e.value, e.slot = item.Entry, item.value, ""
	}
}

// asItem returns e as an item, if the file has the list for it and lacks the member.
// A lookup that fails here fails again, and is reported, in the merge.
func (m *merger) asItem(e *entry) (*entry, bool) {
	if e.Kind != stamp.Member {
		return nil, false
	}
	raw, ok := m.AsItem(e.Entry)
	if !ok {
		return nil, false
	}
	list, _ := m.lookup(raw.Path)
	if list == nil || list.Kind != syntax.List {
		return nil, false
	}
	if member, err := m.find(e); member != nil || err != nil {
		return nil, false
	}
	item, err := m.parseEntry(raw)
	return item, err == nil
}

// isConverted reports whether we made the outermost object around e, and it is gone.
func (m *merger) isConverted(e *entry, recorded []stamp.Container) bool {
	return slices.ContainsFunc(recorded, func(c stamp.Container) bool {
		madeByUs := len(c.Path) == 1 && c.Original == nil && hasPrefix(e.Path, c.Path)
		return madeByUs && m.doc.Root.Get(c.Path[0]) == nil
	})
}
