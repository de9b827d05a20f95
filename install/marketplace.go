package install

import (
	"slices"

	"github.com/hookharness/harness/stamp"
)

// A settings file has one folder for each name of a marketplace. So of two roots that share
// the file, the second to install a plugin gives its marketplace a name of its own.

// needsOwnMarketplace reports whether a user's root cannot take the usual name. A root keeps
// the name that it has, since its plugins' data is filed under it.
func (m *Machine) needsOwnMarketplace(r Root, st *stamp.Stamp) bool {
	usual := r.Target().Marketplace()
	if fileNamingMarketplace(st, usual) != "" {
		return false
	}
	hasTakenUsual := func(other Root) bool {
		if other.Frontend != r.Frontend || other.Repo != "" {
			return false
		}
		theirs, _ := stamp.Read(other.Root) // its own status reports a damaged one
		file := fileNamingMarketplace(theirs, usual)
		return file != "" && sameFile(r.abs(file), other.abs(file))
	}
	return hasOwnMarketplace(r, st) || slices.ContainsFunc(m.withInstalled([]Root{r})[1:], hasTakenUsual)
}

// hasOwnMarketplace reports whether a root was installed with a name of its own.
func hasOwnMarketplace(r Root, st *stamp.Stamp) bool {
	target := r.Target()
	target.OwnMarketplace = true
	return fileNamingMarketplace(st, target.Marketplace()) != ""
}

// fileNamingMarketplace returns the settings file in which a stamp has a marketplace, or "". st may be nil.
func fileNamingMarketplace(st *stamp.Stamp, name string) string {
	if st == nil {
		return ""
	}
	isMarketplace := func(e stamp.Entry) bool { return e.Noun == stamp.NounMarketplace && e.Key == name }
	for _, record := range st.Settings {
		if slices.ContainsFunc(record.Entries, isMarketplace) {
			return record.Path
		}
	}
	return ""
}
