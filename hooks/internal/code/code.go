// Package code tells what a short program in Python, JavaScript, Perl, Ruby
// or awk would run, delete, write and read, without running it.
//
// One tolerant reader serves all five. It takes each token once and knows only
// strings, names, brackets, calls and assignments, so a comment or a string
// that mentions a call is never taken for one.
package code

// Language is a language that can be read.
type Language string

// The languages. Of awk, only system() is read.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	Perl       Language = "perl"
	Ruby       Language = "ruby"
	Awk        Language = "awk"
)

// Unknown may stand in a program's text for a part that the shell fills in.
const Unknown = unknown

// Op is a kind of thing that a program does.
type Op int

// The operations. Unless noted, the text of the action is a path.
const (
	Runs        Op = iota + 1 // a shell line
	Deletes                   // one file
	DeletesTree               // a folder and all in it
	Writes                    // replaces a file, or adds to it
	Reads
	Enters    // the folder that later relative paths start from
	Queries   // SQL
	Evaluates // decoded or fetched code; there is no text
)

// Mode is the way in which a file is written.
type Mode int

// The modes.
const (
	Replacing Mode = iota
	Appending
	Editing
	Copying // from [Action.From]
	Moving  // from [Action.From]
)

// Computed stands in [Action.Text] for a part that is not known. To a shell it
// is an unknown word that cannot be empty.
const Computed = "${computed:?}"

// Action is one thing that a program does.
type Action struct {
	Op Op
	// Text is what it is done to. A path in the home starts with "~".
	Text string
	// Known reports that no part of Text is computed.
	Known bool
	// By is the function that does it.
	By string
	// Mode and From describe a write. From is a path in the same form as Text.
	Mode Mode
	From string
}

// Scan lists the actions of a program in order, in time linear in its length.
// It leaves out what is done to the program's own temporary files. Printing
// the environment, or a variable of it, is given as running printenv.
func Scan(language Language, text string) []Action {
	r := reader{program: &program{language: language, names: map[string]value{}, budget: 1<<20 + 8*len(text)}}
	r.nested(text)
	return r.actions
}
