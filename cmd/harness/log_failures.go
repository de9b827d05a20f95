package main

import (
	"time"

	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
)

func (a *app) logFailures(m *install.Machine, filter dispatch.Filter) error {
	log, err := dispatch.ReadFailures(m, filter)
	if err != nil {
		return err
	}
	if a.json {
		return a.out.json(log)
	}
	if len(log.Entries) == 0 {
		a.out.line("No failed or slow run is in the log.")
	}
	for _, e := range log.Entries {
		when := styled{bold, e.Time.Local().Format(time.DateTime) + "  " + e.Frontend}
		a.out.prose("%s  %s  %s on %s, after %s",
			when, styled{red, string(e.Kind)}, e.Hook, e.Event, milliseconds(e.Milliseconds))
		if e.Error != "" {
			a.out.paragraph("  ", e.Error)
		}
		if e.Stderr != "" {
			a.out.paragraph("  | ", e.Stderr)
		}
	}
	a.warnOfDamage(log.Unreadable)
	return nil
}

// milliseconds spells a time, as in "40ms" or "1.25s".
func milliseconds(n int64) string { return (time.Duration(n) * time.Millisecond).String() }
