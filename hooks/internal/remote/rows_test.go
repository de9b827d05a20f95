package remote

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks/internal/list"
)

// example is a line of a file in testdata: a rule id or "pass", then a command.
// The command may name the files that [verdicts] makes up.
type example struct {
	position, want, command string
}

func readExamples(t *testing.T) (examples []example) {
	t.Helper()
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(text), "\n") {
			if line == "" || strings.HasPrefix(line, "#") {
				continue
			}
			want, command, _ := strings.Cut(line, " ")
			examples = append(examples, example{fmt.Sprintf("%s:%d", file, i+1), want, strings.TrimSpace(command)})
		}
	}
	return examples
}

func TestExamples(t *testing.T) {
	for _, e := range readExamples(t) {
		got := "pass"
		if found := verdicts(e.command); len(found) > 0 {
			got = found[0].Rule
		}
		if got != e.want {
			t.Errorf("%s: %s\n got: %s\nwant: %s", e.position, e.command, got, e.want)
		}
	}
}

// row is a row of any table of this package.
type row struct {
	programs string
	// name says which of the programs' rows it is.
	name string
	// want is the first word of a case for it.
	want string
	// key is a field without which the row matches nothing.
	key *string
}

// allRows lists the rows of every table. A table of a new type needs a loop here.
func allRows() (rows []row) {
	for _, t := range slices.Concat(toolTables()...) {
		for i := range t.shapes {
			s := &t.shapes[i]
			want := "pass"
			if s.rule != nil {
				want = s.rule.ID
			}
			rows = append(rows, row{t.programs, fmt.Sprintf("shape %q", s.pattern), want, &s.pattern})
		}
	}
	for i, c := range executors {
		name := fmt.Sprintf("executor %q", c.subcommand)
		rows = append(rows, row{c.programs, name, elsewhere.ID, &executors[i].programs})
	}
	for i, c := range clients {
		rows = append(rows, row{c.programs, fmt.Sprintf("client %q", c.subcommand), wipe.ID, &clients[i].programs})
	}
	for i, c := range consoles {
		rows = append(rows, row{c.programs, "console", wipe.ID, &consoles[i].programs})
	}
	for i, r := range runners {
		rows = append(rows, row{r.programs, "runner", deploy.ID, &runners[i].programs})
	}
	return rows
}

// decides reports whether the answer to a command changes when the row is
// switched off. That needs no counter in the code under test, and also finds a
// row that another one makes needless.
func (r row) decides(command string) bool {
	before := fmt.Sprint(verdicts(command))
	saved := *r.key
	defer func() { *r.key = saved }()
	*r.key = "matches-nothing"
	return fmt.Sprint(verdicts(command)) != before
}

func TestEveryRowHasACase(t *testing.T) {
	examples := readExamples(t)
	for _, r := range allRows() {
		needsRow := func(e example) bool {
			mentioned := func(program string) bool { return strings.Contains(e.command, program) }
			return list.Any(r.programs, mentioned) && r.decides(e.command)
		}
		if !slices.ContainsFunc(examples, needsRow) {
			t.Errorf("no case needs the %s of %q.\n"+
				"Add the line `%s COMMAND` to hooks/internal/remote/testdata/NAME.txt, where NAME.go holds the row.\n"+
				"If there is such a line, another row gives the same answer: reorder the rows, or delete one.",
				r.name, r.programs, r.want)
		}
	}
}
