package install

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/stamp/words"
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
			things = append(things, words.Count(r.n, r.noun))
		}
		verb := string(action) + "s"
		if action == Keep {
			verb += " your"
		}
		if len(things) > 0 {
			clauses = append(clauses, verb+" "+words.List(things))
		}
	}
	return strings.Join(clauses, ", ")
}
