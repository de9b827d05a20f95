package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// job is one program to time.
type job struct {
	name  string
	home  home
	argv  []string
	stdin string
	// status and says are what a run must end with and print, or its time means nothing.
	status int
	says   string
	// before runs, untimed, ahead of each run.
	before func()
}

// run returns how long the job took under a launcher, if any, and its output.
func (j job) run(launcher ...string) (time.Duration, string) {
	if j.before != nil {
		j.before()
	}
	argv := slices.Concat(launcher, j.argv)
	var out strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = j.home.project()
	cmd.Env = []string{"HOME=" + string(j.home), "PATH=" + filepath.Dir(*node) + ":/usr/bin:/bin"}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(j.stdin), &out, &out
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if cmd.ProcessState.ExitCode() != j.status || !strings.Contains(out.String(), j.says) {
		log.Fatalf("%s: %v, want exit status %d and %q\n%s", argv, err, j.status, j.says, &out)
	}
	return took, out.String()
}

// compare runs the jobs in turn, so that a busy moment hits all alike. It prints
// each median, its ratio to the first job's, and the peak memory of one more run.
func compare(title string, rounds int, jobs ...job) []time.Duration {
	self, err := os.Executable()
	check(err)
	peaks, times := make([]float64, len(jobs)), make([][]time.Duration, len(jobs))
	for i, j := range jobs { // this also warms the caches
		_, out := j.run(self, weighFlag)
		peaks[i], err = strconv.ParseFloat(out[strings.LastIndexByte(out, '\n')+1:], 64)
		check(err)
	}
	for round := range rounds {
		for k := range jobs {
			i := (k + round) % len(jobs) // no job always follows the same other
			took, _ := jobs[i].run()
			times[i] = append(times[i], took)
		}
	}
	fmt.Printf("\n%s (median of %d)\n", title, rounds)
	medians := make([]time.Duration, len(jobs))
	for i, j := range jobs {
		slices.Sort(times[i])
		medians[i] = times[i][rounds/2]
		ratio := float64(medians[i]) / float64(medians[0])
		fmt.Printf("  %-28s %10.2f ms %8.2fx %8.1f MiB\n", j.name, medians[i].Seconds()*1000, ratio, peaks[i]/1024)
	}
	return medians
}

// weighFlag makes this program a launcher. A child's peak memory starts at its
// parent's, so it is measured from a process that has done nothing else.
const weighFlag = "-weigh"

// weigh runs a program, and prints its peak memory in KiB as a last line.
func weigh(argv []string) int {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal(err)
	}
	fmt.Print("\n", cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	return cmd.ProcessState.ExitCode()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
