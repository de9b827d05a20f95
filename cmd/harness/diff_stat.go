package main

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/stamp/words"
)

// printStat lists files with their changed lines, as git diff --stat does. No path is cut short.
func (a *app) printStat(stats []install.FileStat) {
	if len(stats) == 0 {
		return
	}
	const binary, leastRoom = "Bin", 10
	var pathWidth, most, added, removed int
	for _, s := range stats {
		pathWidth, most = max(pathWidth, columns(printable(s.Path))), max(most, s.Added+s.Removed)
		added, removed = added+s.Added, removed+s.Removed
	}
	countWidth := max(len(strconv.Itoa(most)), len(binary))
	room := max(cmp.Or(a.out.width, 80)-pathWidth-countWidth-len("  |  "), leastRoom)
	// A bar is to scale, but any change gets a mark.
	bar := func(mark string, lines int) string {
		if most > room && lines > 0 {
			lines = max(1, lines*(room-1)/most)
		}
		return strings.Repeat(mark, lines)
	}
	for _, s := range stats {
		changed := strconv.Itoa(s.Added + s.Removed)
		if s.Binary {
			changed = binary
		}
		gap := strings.Repeat(" ", pathWidth-columns(printable(s.Path)))
		changed = strings.Repeat(" ", countWidth-len(changed)) + changed
		if s.Added+s.Removed == 0 {
			a.out.line(" %s%s | %s", s.Path, gap, changed)
			continue
		}
		plus, minus := styled{green, bar("+", s.Added)}, styled{red, bar("-", s.Removed)}
		a.out.line(" %s%s | %s %s%s", s.Path, gap, changed, plus, minus)
	}
	a.out.line(" %s changed, %s(+), %s(-)",
		words.Count(len(stats), "file"), words.Count(added, "insertion"), words.Count(removed, "deletion"))
}
