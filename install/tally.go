package install

import (
	"fmt"
	"slices"
	"strings"
)

// tally counts things by action and noun, in the order they come.
type tally []tallyRow

type tallyRow struct {
	action Action
	noun   string
	n      int
}

func (t *tally) count(action Action, noun string) {
	i := slices.IndexFunc(*t, func(r tallyRow) bool { return r.action == action && r.noun == noun })
	if i < 0 {
		i, *t = len(*t), append(*t, tallyRow{action: action, noun: noun})
	}
	(*t)[i].n++
}

func (t tally) String() string {
	var clauses []string
	for _, action := range []Action{Add, Update, Repair, Merge, Replace, Remove, Keep} {
		var things []string
		for _, r := range filter(t, func(r tallyRow) bool { return r.action == action }) {
			things = append(things, plural(r.n, r.noun))
		}
		verb := string(action) + "s"
		if action == Keep {
			verb += " your"
		}
		if len(things) > 0 {
			clauses = append(clauses, verb+" "+list(things))
		}
	}
	return strings.Join(clauses, ", ")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if noun == "policy" {
		return fmt.Sprintf("%d policies", n)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// list joins words as in "a, b and c".
func list(things []string) string {
	last := len(things) - 1
	if last == 0 {
		return things[0]
	}
	return strings.Join(things[:last], ", ") + " and " + things[last]
}
