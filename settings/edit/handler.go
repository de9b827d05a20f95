package edit

import (
	"slices"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// hooksKey names both the table of events and a group's list of handlers:
//
//	{"hooks": {EVENT: [{"matcher": ..., "hooks": [HANDLER]}]}}
const hooksKey = "hooks"

func newGroup(handler *syntax.Node) *syntax.Node {
	list := &syntax.Node{Kind: syntax.List, Key: hooksKey, Children: []*syntax.Node{handler}}
	return &syntax.Node{Kind: syntax.Object, Children: []*syntax.Node{list}}
}

func group(handler *syntax.Node) *syntax.Node { return handler.Parent().Parent() }

// matchesAll reports whether the handler's group has no matcher that narrows it.
func matchesAll(handler *syntax.Node) bool {
	matcher := group(handler).Get("matcher")
	if matcher == nil {
		return true
	}
	return matcher.Kind == syntax.String && (matcher.Text == "" || matcher.Text == "*")
}

// handlers lists the handlers that have a command, in all the groups of an event.
func (m *merger) handlers(event *syntax.Node) ([]*syntax.Node, error) {
	if event == nil || event.Kind != syntax.List {
		return nil, nil
	}
	var found []*syntax.Node
	for _, g := range event.Children {
		list, err := m.child(g, hooksKey)
		if err != nil {
			return nil, err
		}
		if list == nil || list.Kind != syntax.List {
			continue
		}
		for _, h := range list.Children {
			if command(h) != "" {
				found = append(found, h)
			}
		}
	}
	return found, nil
}

// owns reports whether a handler of the event at path is ours.
func (m *merger) owns(path []string, handler *syntax.Node) bool {
	e := handlerEntry(path, handler)
	return m.IsOurs != nil && m.IsOurs(command(handler)) || m.isRecorded(e)
}

func handlerEntry(path []string, handler *syntax.Node) *entry {
	return &entry{Entry: stamp.Entry{Kind: stamp.Handler, Path: path}, value: handler}
}

func (m *merger) findHandler(event *syntax.Node, e *entry) (*syntax.Node, error) {
	handlers, err := m.handlers(event)
	return m.pair(e.Path, handlers)[e], err
}

// pair matches each wanted handler at path with a handler in the file. It prefers an exact copy, then
// one with the same command, and then any other handler of ours.
func (m *merger) pair(path []string, handlers []*syntax.Node) map[*entry]*syntax.Node {
	pairs := map[*entry]*syntax.Node{}
	free := slices.Clone(handlers)
	for _, fits := range []func(*entry, *syntax.Node) bool{
		func(e *entry, h *syntax.Node) bool { return syntax.Equal(e.value, h) && matchesAll(h) },
		func(e *entry, h *syntax.Node) bool { return command(e.value) == command(h) },
		func(_ *entry, h *syntax.Node) bool { return m.owns(path, h) && !m.isWanted(path, h) },
	} {
		for _, e := range m.want {
			if e.Kind != stamp.Handler || !slices.Equal(e.Path, path) || pairs[e] != nil {
				continue
			}
			if i := slices.IndexFunc(free, func(h *syntax.Node) bool { return fits(e, h) }); i >= 0 {
				pairs[e] = free[i]
				free = slices.Delete(free, i, i+1)
			}
		}
	}
	return pairs
}

func (m *merger) isWanted(path []string, handler *syntax.Node) bool {
	return slices.ContainsFunc(m.want, handlerEntry(path, handler).sameSlot)
}

// applyHandler adds or updates e. n is the handler in the file that was paired with it, or nil.
func (m *merger) applyHandler(e *entry, n *syntax.Node) (Action, error) {
	recorded := m.isRecorded(e)
	switch {
	case n == nil && recorded:
		return Restore, m.add(e)
	case n == nil:
		return Add, m.add(e)
	}
	intact := syntax.Equal(n, e.value) && matchesAll(n)
	owned := m.owns(e.Path, n)
	switch {
	case !owned && intact:
		return Theirs, nil
	case !owned:
		return Yield, nil
	case intact:
		return Keep, nil
	}
	action := Update
	if recorded && (!matchesAll(n) || !m.recordedAs(handlerEntry(e.Path, n), n)) {
		action = Restore
	}
	if matchesAll(n) && len(m.doc.Comments(n)) == 0 {
		return action, m.doc.Replace(n, e.value)
	}
	if err := m.removeHandler(n); err != nil {
		return action, err
	}
	return action, m.add(e)
}

// removeHandler takes the group away too, unless it holds another handler.
func (m *merger) removeHandler(n *syntax.Node) error {
	if len(n.Parent().Children) == 1 {
		n = group(n)
	}
	return m.doc.Remove(n)
}

// dropUnwantedHandlers removes each handler of ours that is not paired with a wanted one.
func (m *merger) dropUnwantedHandlers() error {
	paths, err := m.eventPaths()
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := m.dropHandlersAt(path); err != nil {
			return err
		}
	}
	return nil
}

// eventPaths lists where handlers of ours may be: wherever one is wanted or
// recorded, and under any event that has one which IsOurs knows.
func (m *merger) eventPaths() ([][]string, error) {
	var paths [][]string
	for _, e := range slices.Concat(m.had, m.want) {
		if e.Kind == stamp.Handler {
			paths = append(paths, e.Path)
		}
	}
	if m.IsOurs != nil {
		events, err := m.child(m.doc.Root, hooksKey)
		if err != nil {
			return nil, err
		}
		paths = append(paths, m.eventsWithOurs(events)...)
	}
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal), nil
}

func (m *merger) eventsWithOurs(events *syntax.Node) [][]string {
	if events == nil || events.Kind != syntax.Object {
		return nil
	}
	var paths [][]string
	for _, event := range events.Children {
		handlers, err := m.handlers(event)
		if err != nil || slices.ContainsFunc(handlers, func(h *syntax.Node) bool { return m.IsOurs(command(h)) }) {
			paths = append(paths, []string{hooksKey, event.Key})
		}
	}
	return paths
}

func (m *merger) dropHandlersAt(path []string) error {
	for {
		n, err := m.findUnwantedHandler(path)
		if n == nil {
			return err
		}
		m.dropped = append(m.dropped, Change{m.describeHandler(path, n), Remove})
		if err := m.removeHandler(n); err != nil {
			return err
		}
	}
}

// findUnwantedHandler returns a handler of ours at path that is not paired with a wanted one, or nil.
// If any handler there is ours, it also adopts the containers on the path.
func (m *merger) findUnwantedHandler(path []string) (*syntax.Node, error) {
	event, err := m.lookup(path)
	if err != nil {
		return nil, err
	}
	handlers, err := m.handlers(event)
	ours := slices.DeleteFunc(slices.Clone(handlers), func(h *syntax.Node) bool { return !m.owns(path, h) })
	if len(ours) == 0 {
		return nil, err
	}
	m.adoptContainers(path)
	for _, paired := range m.pair(path, handlers) {
		ours = slices.DeleteFunc(ours, func(h *syntax.Node) bool { return h == paired })
	}
	if len(ours) == 0 {
		return nil, nil
	}
	return ours[0], nil
}

// adoptContainers records the unrecorded containers on path as created by us, so that they are removed
// once they are empty.
func (m *merger) adoptContainers(path []string) {
	for i := range path {
		if prefix := path[:i+1]; !holdsAny(prefix, m.had) && m.recorded(prefix) < 0 {
			m.remember(prefix, nil)
		}
	}
}

// describeHandler returns the entry that describes a handler of the file in a plan.
func (m *merger) describeHandler(path []string, n *syntax.Node) stamp.Entry {
	e := handlerEntry(path, n)
	known := slices.Concat(m.had, m.want)
	if i := slices.IndexFunc(known, e.sameSlot); i >= 0 {
		return known[i].Entry
	}
	e.Value, e.Noun, e.Label = n.JSON(), stamp.NounHook, path[len(path)-1]
	return e.Entry
}
