package syntax

// Lines is the syntax of a plain text file: a list with a string for each line.
type Lines struct{}

func (Lines) parse(s source) (*Node, error) { //nolint:unparam // the other formats can fail
	root := &Node{Kind: List, end: len(s)}
	for i := 0; i < len(s); i = s.nextLine(i) {
		end := s.lineEnd(i)
		line := &Node{Kind: String, Text: string(s[i:end]), parent: root, head: i, start: i, end: end}
		root.Children = append(root.Children, line)
	}
	return root, nil
}

func (Lines) insert(s source, parent *Node, i int, n *Node) source {
	if i == len(parent.Children) {
		return s.appendLine(n.Text)
	}
	at := parent.Children[i].start
	return s.insert(at, n.Text+s.newline(at))
}

func (Lines) inserter(s source, parent *Node) inserter {
	return func(i int, nodes []*Node) []patch {
		at := len(s)
		if i < len(parent.Children) {
			at = parent.Children[i].start
		}
		newline := s.newline(at)
		text := joined(nodes, newline, func(n *Node) string { return n.Text })
		if s.at(at-1) != '\n' {
			return []patch{{at, at, newline + text}} // a missing final newline stays missing
		}
		return []patch{{at, at, text + newline}}
	}
}

func (Lines) textStart(_ source, n *Node) int { return n.start }

func (Lines) remove(s source, n *Node) source { return s.cutLines(n.start, n.end) }

func (Lines) text(s source, n *Node) string { return string(s[n.start:n.end]) }

func (Lines) replace(s source, n *Node, text string) source { return s.splice(n.start, n.end, text) }

func (Lines) format(_ source, _, n *Node) string { return n.Text }

func (Lines) comments(source, *Node, int, int) []string { return nil }
