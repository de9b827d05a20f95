package shell

import "path"

// Git is a git command, split at its subcommand.
type Git struct {
	// Subcommand is "" if there is none, or it is unknown.
	Subcommand string
	// Args holds the words after the subcommand.
	Args []Word
	// Global holds the options before it: ask Global.Has("-C") or
	// Global.Values("-c").
	Global Options
	// Dir is where git works after each -C, or "" if that is unknown. Resolve
	// a path in Args with [Word.In].
	Dir string
	// GitDir and WorkTree come from --git-dir and --work-tree, or else from
	// GIT_DIR and GIT_WORK_TREE as set on the line. Each is nil if not given.
	GitDir, WorkTree *Word
}

// Git parses inv as git, and reports false for any other program.
func (inv *Invocation) Git() (Git, bool) {
	if inv.Program != "git" {
		return Git{}, false
	}
	global := Syntax{
		Short: "C:c:", Long: "git-dir: work-tree: namespace: config-env: super-prefix: attr-source:", InOrder: true,
	}.Parse(inv.Args)
	g := Git{Global: global, Dir: inv.Dir}
	if rest := global.Operands; global.Has("-h", "--help") {
		g.Subcommand, g.Args = "help", rest
	} else if len(rest) > 0 {
		g.Args = rest[1:]
		if rest[0].Known {
			g.Subcommand = rest[0].Text
		}
	}
	for _, dir := range global.Values("-C") {
		if full, ok := dir.In(g.Dir); ok && len(full) <= maxPath {
			g.Dir = path.Clean(full)
		} else if !dir.Is("") {
			g.Dir = ""
		}
	}
	g.GitDir = inv.setting(global, "--git-dir", "GIT_DIR")
	g.WorkTree = inv.setting(global, "--work-tree", "GIT_WORK_TREE")
	return g, true
}

const maxPath = 4096

// setting returns an option's value, or else that of an environment variable.
func (inv *Invocation) setting(opts Options, option, variable string) *Word {
	if value, ok := opts.Value(option); ok {
		return &value
	}
	for i := len(inv.Assigns) - 1; i >= 0; i-- {
		if inv.Assigns[i].Name == variable {
			return &inv.Assigns[i].Value
		}
	}
	for b := inv.origin.vars; b != nil; b = b.next {
		if b.name != variable {
			continue
		}
		if !b.exported || len(b.elems) != 1 {
			break
		}
		value := newWord(b.elems[0], "$"+variable)
		return &value
	}
	return nil
}
