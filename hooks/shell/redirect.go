package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirect expands redirections and applies them to the walker's scope.
func (w *walker) redirect(redirs []*syntax.Redirect) (list []Redirect) {
	w.spend(8 * pieceCost * len(redirs))
	for _, redir := range redirs {
		list = append(list, w.redirection(redir))
	}
	for i, r := range list {
		switch {
		case r.FD == "0" && r.Kind == HereText:
			w.stdin, w.pipedFrom = &list[i].Target, nil
		case r.FD == "0" && r.Target.starts(pipeName):
			w.stdin, w.pipedFrom = nil, r.Target.From
		case r.FD == "0":
			w.stdin, w.pipedFrom = nil, nil
		case r.FD == "1" || r.FD == "&":
			w.captured = r.captures(w.captured)
		}
	}
	return list
}

// captures reports whether standard output is hidden after r, given whether it
// was before.
func (r Redirect) captures(before bool) bool {
	copies := r.Kind == Descriptor
	if r.Target.Is("/dev/stdout") || copies && r.Target.Is("1") {
		return before
	}
	return !r.Target.Is("/dev/stderr", "/dev/tty") && (!copies || !r.Target.Is("2"))
}

func (w *walker) redirection(redir *syntax.Redirect) Redirect {
	r := Redirect{Op: redir.Op.String()}
	r.Kind, r.FD = redirectKind(redir.Op)
	if redir.N != nil {
		r.FD = redir.N.Value
	}
	switch redir.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		r.Target = w.heredoc(redir)
		return r
	case syntax.WordHdoc:
		word := w.whole(redir.Word)
		r.Target = newWord(appended(word.parts(), piece{text: "\n"}), word.Source)
		return r
	}
	// Anything but one word is an error, and opens nothing.
	if words := w.words([]*syntax.Word{redir.Word}); len(words) == 1 {
		r.Target = words[0]
	} else {
		r.Target = Word{Text: w.source(redir.Word), Source: w.source(redir.Word)}
	}
	if r.Target.starts(pipeName) {
		r.Kind = Descriptor
	} else if redir.Op == syntax.DplOut && r.FD == "1" && strings.Trim(r.Target.Prefix(), "0123456789-") != "" {
		r.Kind, r.FD = WriteFile, "&"
	}
	return r
}

func redirectKind(op syntax.RedirOperator) (kind RedirectKind, fd string) {
	switch op {
	case syntax.RdrIn:
		return ReadFile, "0"
	case syntax.RdrInOut:
		return ReadWriteFile, "0"
	case syntax.RdrOut, syntax.RdrClob:
		return WriteFile, "1"
	case syntax.RdrAll, syntax.RdrAllClob:
		return WriteFile, "&"
	case syntax.AppOut, syntax.AppClob:
		return AppendFile, "1"
	case syntax.AppAll, syntax.AppAllClob:
		return AppendFile, "&"
	case syntax.DplIn:
		return Descriptor, "0"
	case syntax.DplOut:
		return Descriptor, "1"
	}
	return HereText, "0"
}

func (w *walker) heredoc(redir *syntax.Redirect) Word {
	if redir.Hdoc == nil {
		return Literal("")
	}
	mode := inHeredoc
	if strings.ContainsAny(w.source(redir.Word), `'"\`) {
		mode = verbatim
	}
	var pieces []piece
	for i, part := range redir.Hdoc.Parts {
		if lit, ok := part.(*syntax.Lit); ok && redir.Op == syntax.DashHdoc {
			part = &syntax.Lit{Value: stripTabs(lit.Value, i == 0)}
		}
		pieces = w.part(pieces, part, mode)
	}
	word := w.finish(flatten(pieces), "")
	word.Source = word.Text
	return word
}

func stripTabs(text string, atLineStart bool) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if atLineStart {
			line = strings.TrimLeft(line, "\t")
		}
		b.WriteString(line)
		atLineStart = true
	}
	return b.String()
}
