package shell

import "slices"

// maxExported bounds how far back the line's variables are searched.
const maxExported = 256

// Exported lists the variables that the line has exported by the time that inv
// runs, newest first. Distant ones may be left out.
func (inv *Invocation) Exported() (assigns []Assign) {
	var seen []string
	for b := inv.origin.vars; b != nil && b.name != cleanShell && len(seen) < maxExported; b = b.next {
		if b.exported && len(b.elems) == 1 && !slices.Contains(seen, b.name) {
			assigns = append(assigns, Assign{Name: b.name, Value: newWord(b.elems[0], "")})
		}
		seen = append(seen, b.name)
	}
	return assigns
}
