package install

import (
	"errors"
	"slices"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/settings/tomlfile"
)

// The bounds of the history.
const (
	keptApplies = 20
	keptBytes   = 256 << 20
)

// Apply plans a command under the lock and applies it. Every root is
// checked before the first write, and each is then one transaction. It returns
// the plans that were applied, even if it also returns an error.
func (m *Machine) Apply(command Command, sel Selection, options Options) ([]*Plan, error) {
	if err := m.checkUserFor(command); err != nil {
		return nil, err
	}
	st := m.store()
	if !st.Exists() {
		// A command that fails, or has nothing to do, leaves no state folder.
		plans, err := m.checkedPlans(command, sel, options)
		if !st.Exists() && (err != nil || !slices.ContainsFunc(plans, (*Plan).Changes)) {
			if err == nil && options.Purge {
				err = m.purgeRunTimeFiles(sel)
			}
			return plans, err
		}
	}
	if err := m.yieldToOtherApply(); err != nil {
		return nil, err
	}
	unlock, err := st.Lock(func() {
		if m.Waiting != nil {
			m.Waiting()
		}
	})
	if err != nil {
		return nil, err
	}
	defer unlock()
	plans, err := m.checkedPlans(command, sel, options)
	if err == nil && options.Purge {
		err = m.purgeRunTimeFiles(sel) // first, so that a root that we created is empty and can be removed
	}
	if err != nil {
		return nil, err
	}
	done, err := m.applyPlans(plans)
	if options.Purge && isDiskFull(err) {
		err = m.purgeOnFullDisk(plans[len(done):], sel, options)
		if err == nil {
			done = plans
		}
	}
	if err == nil && options.Purge {
		err = m.purgeHistory(sel)
	}
	return done, err
}

// checkedPlans returns the plans of a command, or an error if any of them has a problem or is blocked.
func (m *Machine) checkedPlans(command Command, sel Selection, options Options) ([]*Plan, error) {
	plans, err := m.Plans(command, sel, options)
	if err := joinBlockers(err, plans...); err != nil {
		return nil, errors.Join(err, errors.New("nothing was changed"))
	}
	return plans, nil
}

// joinBlockers joins an error with every reason that blocks the plans.
func joinBlockers(err error, plans ...*Plan) error {
	problems := []error{err}
	for _, p := range plans {
		for _, reason := range p.Blocked {
			problems = append(problems, errors.New(reason))
		}
	}
	return tomlfile.Join(problems...)
}

// applyPlans applies the plans in order, and returns those that were applied.
func (m *Machine) applyPlans(plans []*Plan) ([]*Plan, error) {
	if err := writeClashes(plans); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(plans, (*Plan).Changes) {
		return plans, nil
	}
	// A history that is too long harms nothing, and the next apply prunes it.
	defer func() { _ = m.store().Prune(store.Limits{Applies: keptApplies, Bytes: keptBytes}) }()
	id := m.store().NextID()
	for i, p := range plans {
		var err error
		if i > 0 {
			p, err = m.replan(p)
		}
		if err == nil && p.Changes() {
			err = m.transact(p, id)
		}
		if err != nil {
			return plans[:i], err
		}
		p.tidy()
	}
	removeResolved(plans)
	return plans, nil
}

// tidy lets the frontend clear its own records of what the plan removed. A failure there is only a note.
func (p *Plan) tidy() {
	tidier, ok := p.root.Frontend.(adapters.Tidier)
	if !ok {
		return
	}
	if err := tidier.Tidy(p.root.Site); err != nil {
		p.Notes = append(p.Notes, err.Error())
	}
}
