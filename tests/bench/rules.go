package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"syscall"
	"time"
)

// rules shows how the CPU time of each command grows with the number of proposed rules.
func rules() {
	const few, many = 200, 2000
	for _, frontend := range []string{"claude", "omp", "opencode"} {
		fmt.Printf("\nCPU time with %d and %d rules in %s\n", few, many, frontend)
		commands := [][]string{
			{"install", "--apply", "--frontend", frontend},
			{"session-start", "--frontend", frontend},
			{"uninstall", "--apply", "--frontend", frontend},
		}
		small, large := newHome().withRules(few).cpuTimes(commands), newHome().withRules(many).cpuTimes(commands)
		for i, args := range commands {
			a, b := small[i].Seconds()*1000, large[i].Seconds()*1000
			fmt.Printf("  %-28s %10.2f ms %10.2f ms %8.2fx\n", args[0], a, b, b/a)
		}
	}
}

// withRules subscribes to a bundle that proposes n rules, for commands and for tools.
func (h home) withRules(n int) home {
	lists := map[string][]string{}
	for i := range n {
		decision, rule := []string{"allow", "ask", "deny"}[i%3], fmt.Sprintf("Bash(run%d *)", i)
		if i%5 == 0 {
			rule = fmt.Sprintf("mcp__server__tool%d", i)
		}
		lists[decision] = append(lists[decision], rule)
	}
	proposal, err := json.Marshal(map[string]any{"permissions": lists})
	check(err)
	h.write("team/settings.proposal.json", string(proposal))
	return h.withBundle(0)
}

// cpuTimes runs the commands in turn, several times over, and returns the median of each.
func (h home) cpuTimes(commands [][]string) (medians []time.Duration) {
	const rounds = 5
	times := make([][]time.Duration, len(commands))
	for range rounds {
		for i, args := range commands {
			before := childrenCPU()
			h.harness(args...).run()
			times[i] = append(times[i], childrenCPU()-before)
		}
	}
	for _, all := range times {
		slices.Sort(all)
		medians = append(medians, all[rounds/2])
	}
	return medians
}

func childrenCPU() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
