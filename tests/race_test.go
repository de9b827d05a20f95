package tests

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestTwentyInstallsAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(claudeSettings, `{"model": "opus"}`)
	original := w.tree()
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() {
			if r := w.run("install", "--apply", "--frontend", "claude,omp,opencode"); r.status != 0 {
				t.Errorf("exit %d: %s", r.status, r.stderr)
			}
		})
	}
	wg.Wait()

	w.must("status")
	if n := strings.Count(w.must("history", "--json"), `"command"`); n != 3 {
		t.Errorf("the history has %d applies, want one for each root", n)
	}
	wantNoTempFiles(w)
	w.must("uninstall", "--apply")
	w.wantTree("after uninstall", original)
}

// during stops an install before one of its steps, to let something happen
// meanwhile. It reports false if there are not that many steps.
func during(w world, step int, meanwhile func()) bool {
	w.t.Helper()
	cmd := w.using(nextRelease(), fmt.Sprintf("HARNESS_FAULT=stop:%d", step)).command("install", "--apply")
	stdin, err := cmd.StdinPipe()
	w.check(err)
	pipe, err := cmd.StderrPipe()
	w.check(err)
	w.check(cmd.Start())
	defer stdin.Close()
	stderr := bufio.NewReader(pipe)
	first, _ := stderr.ReadString('\n')
	stopped := first == "fault injected\n"
	if stopped {
		meanwhile()
	}
	w.check(stdin.Close())
	rest, _ := io.ReadAll(stderr)
	if err := cmd.Wait(); err != nil {
		w.t.Fatalf("step %d: %v: %s%s", step, err, first, rest)
	}
	return stopped
}

// pauseStride is the distance between the steps at which an apply is paused.
func pauseStride() int {
	if *everyStep {
		return 1
	}
	return 5
}

func TestSettingsThatChangeAtEveryStepAreReadAgain(t *testing.T) {
	t.Parallel()
	step := 0
	for more := true; more; {
		step += pauseStride()
		w := newWorld(t).using(nextRelease())
		w.write(claudeSettings, `{"model": "opus"}`)
		more = during(w, step, func() {
			w.write("saved", strings.Replace(w.read(claudeSettings), "opus", "haiku", 1))
			w.check(os.Rename(w.path("saved"), w.path(claudeSettings)))
		})
		w.must("status")
		w.must("uninstall", "--apply")
		if got := w.read(claudeSettings); more && got != `{"model": "haiku"}` {
			t.Fatalf("an edit before step %d ended as %s", step, got)
		}
	}
	if step < 10 {
		t.Errorf("only %d steps were reached", step)
	}
}

func TestHooksAnswerRightlyAtEveryStepOfAnUpgrade(t *testing.T) {
	t.Parallel()
	step := 0
	for more := true; more; {
		step += pauseStride()
		w := newWorld(t)
		w.must("install", "--apply")
		w.write(configFile, `preset = "strict"`)
		installed := w.using(w.path(claudeBinary))
		more = during(w, step, func() {
			refused, passed := installed.pipe(shellEvent("git add -A"), "dispatch", "claude"), installed.pipe(shellEvent("ls"), "dispatch", "claude")
			if refused.status != 2 || !strings.HasPrefix(refused.stderr, "no-blind-stage") || passed != (result{}) {
				t.Errorf("before step %d: %+v and %+v", step, refused, passed)
			}
		})
	}
	if step < 10 {
		t.Errorf("only %d steps were reached", step)
	}
}
