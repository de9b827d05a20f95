package hooks

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/tilde"
)

// TableFormat is the version of the table's format that this build writes.
const TableFormat = 1

const maxTable = 64 << 20

// RunBuiltin is the Run of a hook that is compiled in.
const RunBuiltin = "builtin"

// Table is all that dispatch knows of the config and the bundles. It is
// rendered at install, so nothing takes effect until it is applied.
type Table struct {
	Format   int    `json:"format"`
	Frontend string `json:"frontend"`
	// Project marks the table of a project install.
	Project bool `json:"project,omitempty"`
	// Workspace is an absolute path. The file has it with ~, so that a root which
	// two homes share has the same bytes for both.
	Workspace string `json:"workspace"`
	// Block refuses tool calls when harness itself cannot run.
	Block bool `json:"block,omitempty"`
	// Strict is set under the strict preset.
	Strict bool `json:"strict,omitempty"`
	// Quiet is set under the quiet preset, which passes the routine rules.
	Quiet bool `json:"quiet,omitempty"`
	// NeverAsk turns each ask into a refusal.
	NeverAsk bool `json:"never_ask,omitempty"`
	// Rules overrides decisions by rule id.
	Rules map[string]Decision `json:"rules,omitempty"`
	// ProjectRules has the overrides of a repository's config, which never lift those of Rules.
	ProjectRules map[string]Decision `json:"project_rules,omitempty"`
	Judge        *settings.Judge     `json:"judge,omitempty"`
	Hooks        []Hook              `json:"hooks"`
	// Bundles is for status and doctor. The first release wrote none.
	Bundles []Bundle `json:"bundles,omitempty"`
	// RecordsStarts says that the harness beside this table records each
	// session start, so that a missing record means something.
	RecordsStarts bool `json:"records_starts,omitempty"`
	// Layered is set if the harness that wrote this table supports running a project's hooks from a user's root.
	Layered bool `json:"layered,omitempty"`
	// Repository marks a project that was installed from its repository's config.
	Repository bool `json:"repository,omitempty"`
	// Carried marks a project that is not registered with the frontend: the user's root runs its hooks.
	Carried bool `json:"carried,omitempty"`
	// Lifts lists the built-in rules that this project lifts; see [Needs].
	Lifts []string `json:"lifts,omitempty"`
	// Carries is what a user's root registers on behalf of projects, beyond what its own hooks need.
	Carries Needs `json:"carries,omitzero"`

	// ruleOwners has the projects that set each of ProjectRules. Only [Table.With] fills it in.
	ruleOwners map[string][]*Project
}

// Choice is a rule's decision under a table, and where that comes from.
type Choice struct {
	Decision Decision
	// Configured is set if the config's [rules] decides.
	Configured bool
	// ByRepository is set if that is a repository's config.
	ByRepository bool
	// Preset names the preset, if that decides.
	Preset string
}

// Overrides reports whether the user's [rules] or a repository's decides a rule for every call.
func (t *Table) Overrides(id string) bool {
	_, byUser := t.Rules[id]
	decision, byProject := t.ProjectRules[id]
	isConfined := decision == Pass && t.ruleOwners != nil
	return byUser || byProject && !isConfined
}

// overrideIn returns the override of the rule, or else of the rule that it was split from.
func (r Rule) overrideIn(rules map[string]Decision) (Decision, bool) {
	for _, id := range [...]string{r.ID, r.SplitFrom} {
		if decision, ok := rules[id]; ok {
			return decision, true
		}
	}
	return Pass, false
}

// Choose returns what a rule decides. An override comes before the preset. If
// the user and a repository both have one, the stricter holds. A [Table.Loosening]
// is left out, since it depends on the call.
func (t *Table) Choose(r Rule) Choice {
	users := t.usersChoice(r)
	projects, byProject := r.overrideIn(t.ProjectRules)
	if r.Fixed || !byProject {
		return users
	}
	mayLoosen := !users.Configured && t.ruleOwners == nil
	if projects > users.Decision || mayLoosen {
		return Choice{Decision: projects, Configured: true, ByRepository: true}
	}
	return users
}

// Loosening returns the decision for a rule that projects set without making it
// stricter, and those projects. It holds only for what happens inside one of them.
func (t *Table) Loosening(r Rule) (Decision, []*Project) {
	users := t.usersChoice(r)
	projects, byProject := r.overrideIn(t.ProjectRules)
	if r.Fixed || !byProject {
		return Pass, nil
	}
	if users.Configured || projects > users.Decision {
		return Pass, nil
	}
	if owners := t.ruleOwners[r.ID]; owners != nil {
		return projects, owners
	}
	return projects, t.ruleOwners[r.SplitFrom]
}

// usersChoice returns what a rule decides without any repository's config.
func (t *Table) usersChoice(r Rule) Choice {
	if r.Fixed {
		return Choice{Decision: r.Decision}
	}
	if decision, ok := r.overrideIn(t.Rules); ok {
		return Choice{Decision: decision, Configured: true}
	}
	if t.Quiet && r.Routine {
		return Choice{Decision: Pass, Preset: "quiet"}
	}
	return Choice{Decision: r.Decision}
}

// Bundle is what a table says of a bundle besides its rows.
type Bundle struct {
	Name string `json:"name"`
	// Native names its hooks that the frontend runs by itself.
	Native []string `json:"native,omitempty"`
	// Off names its other hooks that have no row.
	Off []string `json:"off,omitempty"`
	// Requires lists the programs that it needs, by name or by absolute path.
	Requires []string `json:"requires,omitempty"`
	// Digest is the same in two tables if the bundle's scripts and options are.
	Digest string `json:"digest,omitempty"`
}

// Hook is one row of the table.
type Hook struct {
	Name    string   `json:"name"`
	On      []string `json:"on"`
	Matcher string   `json:"matcher,omitempty"`
	// If is a permission rule that a tool call must match as well.
	If string `json:"if,omitempty"`
	// Async hooks run in the background, and decide nothing.
	Async bool `json:"async,omitempty"`
	// Run is RunBuiltin, RunChecks, RunHandler, or a script's path relative to the root.
	Run  string   `json:"run"`
	Args []string `json:"args,omitempty"`
	// Dir is the installed folder of the hook's bundle, relative to the root.
	Dir string `json:"dir,omitempty"`
	// Timeout is in seconds. Zero means the default.
	Timeout float64 `json:"timeout,omitempty"`
	// OnFailure is a script's failure policy; a built-in hook has its own.
	OnFailure Decision        `json:"on_failure,omitempty"`
	Options   json.RawMessage `json:"options,omitempty"`
	// Gate is set if Run is RunChecks.
	Gate *Gate `json:"gate,omitempty"`
	// Handler is set if Run is RunHandler.
	Handler *Handler `json:"handler,omitempty"`
	// Policies is set in the built-in row that holds the policies of one owner.
	Policies *Policies `json:"policies,omitempty"`
	// Project is set, while an event is answered, in a row that comes from a project install.
	Project *Project `json:"project,omitempty"`
}

// ReadTable reads the table of an installed root with the layout [InHooks].
func ReadTable(root string) (*Table, error) { return InHooks.ReadTable(root) }

// ReadTable reads the table of an installed root.
func (l Layout) ReadTable(root string) (*Table, error) {
	path := filepath.Join(root, l.Table())
	data, err := safefs.ReadFile(path, maxTable)
	if err != nil {
		return nil, err
	}
	var t Table
	if err := json.Unmarshal(data, &t); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if t.Format < 1 || t.Format > TableFormat {
		return nil, fmt.Errorf("%s has format %d, and this harness reads %d", path, t.Format, TableFormat)
	}
	if tilde.Has(t.Workspace) {
		t.Workspace = filepath.Clean(tilde.Expand(t.Workspace, os.Getenv("HOME")))
	}
	return &t, nil
}

// Events lists, once each, the events on which some hook runs, the [Table.DeliveryEvents],
// and the events in Carries.
func (t *Table) Events() []string {
	var events []string
	for _, h := range t.Hooks {
		for _, e := range h.On {
			if !slices.Contains(events, e) {
				events = append(events, e)
			}
		}
	}
	for _, e := range append(t.DeliveryEvents(), slices.Sorted(maps.Keys(t.Carries.Deadlines))...) {
		if !slices.Contains(events, e) {
			events = append(events, e)
		}
	}
	return events
}

// DeliveryEvents lists the events on which the model gets the results of background hooks.
// Any plugin handler may move itself to the background, but few do, so a handler alone
// does not add PostToolUse, which would cost a second process for every tool call.
func (t *Table) DeliveryEvents() []string {
	hasHandler, hasPost := false, false
	for _, h := range t.Hooks {
		if h.Async || h.Handler != nil && h.Handler.Rewake {
			return []string{PreToolUse, PostToolUse, UserPromptSubmit}
		}
		hasHandler = hasHandler || h.Handler != nil
		hasPost = hasPost || slices.Contains(h.On, PostToolUse)
	}
	switch {
	case hasHandler && hasPost:
		return []string{PreToolUse, PostToolUse, UserPromptSubmit}
	case hasHandler:
		return []string{PreToolUse, UserPromptSubmit}
	}
	return nil
}

// defaultTimeout bounds a hook that names no timeout.
const defaultTimeout = 10 * time.Second

// scriptTimeout is that of a script hook, which may well run a linter or tests.
const scriptTimeout = 60 * time.Second

// IsScript reports whether the hook is a bundle's program that speaks the protocol.
func (h Hook) IsScript() bool { return h.Run != "" && h.Run != RunBuiltin && h.Run != RunChecks }

// Limit is how long the hook may take.
func (h Hook) Limit() time.Duration {
	if h.Timeout > 0 {
		return seconds(h.Timeout)
	}
	if h.IsScript() {
		return scriptTimeout
	}
	return defaultTimeout
}

// Deadline is how long dispatch may take over an event: the limit of its
// slowest hook. A frontend's own timeout must lie above it.
func (t *Table) Deadline(event string) time.Duration {
	deadline := seconds(t.Carries.Deadlines[event])
	for _, h := range t.Hooks {
		limit := h.Limit()
		if h.Async {
			limit = min(limit, defaultTimeout) // it only has to be started
		}
		if slices.Contains(h.On, event) {
			deadline = max(deadline, limit)
		}
	}
	return deadline
}
