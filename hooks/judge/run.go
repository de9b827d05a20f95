// Package judge asks the model that the config names about calls that rules
// cannot decide. The judge can only save the user a prompt: if anything goes
// wrong with it, the user is asked.
package judge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp/safefs"
)

// marker is set for a judge. One that is an agent may have harness installed,
// and its calls would otherwise start judges without end.
const marker = "HARNESS_IN_JUDGE"

// dirPrefix starts the name of the folder in which a judge runs.
const dirPrefix = "harness-judge-"

// IsCaller reports whether this process was started by a judge.
func IsCaller(getenv func(string) string) bool { return getenv(marker) != "" }

// RanIn reports whether a session that started in dir was a judge's.
func RanIn(dir string) bool { return strings.HasPrefix(filepath.Base(dir), dirPrefix) }

// maxQuote is how many characters of a judge's output an error repeats.
const maxQuote = 200

// Run gives the judge a prompt on standard input and returns what it prints.
// It runs in an empty directory, where an agent finds no project's settings or
// instructions. An error is a clause that starts with "the judge".
func Run(ctx context.Context, cfg *settings.Judge, prompt string) (string, error) {
	switch {
	case cfg == nil || len(cfg.Command) == 0:
		return "", errors.New("the judge is not set; add a command under [judge] in the config")
	case IsCaller(os.Getenv):
		return "", errors.New("the judge is not consulted from within a judge")
	}
	dir, err := os.MkdirTemp("", dirPrefix)
	if err != nil {
		return "", fmt.Errorf("the judge has no folder to run in: %w", err)
	}
	defer func() { _ = safefs.RemoveTree(dir) }()
	ctx, stop := process.Interruptible(ctx)
	defer stop()
	if cfg.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(cfg.Timeout*float64(time.Second)))
		defer cancel()
	}
	result := process.Command{
		Path: cfg.Command[0], Args: cfg.Command[1:], Dir: dir,
		Env: append(os.Environ(), marker+"=1", "PWD="+dir), Stdin: []byte(prompt),
	}.Run(ctx)
	switch {
	case result.End == process.TimedOut:
		return "", errors.New("the judge ran out of time")
	case result.Err != nil:
		// An agent reports a missing login on standard output.
		return "", fmt.Errorf("the judge failed: %w%s", result.Err, quote(string(result.Stderr)+string(result.Stdout)))
	case result.Truncated:
		return "", errors.New("the judge printed too much")
	}
	return string(result.Stdout), nil
}

// quote returns the start of an output, to end an error with.
func quote(output string) string {
	output = strings.TrimSpace(output)
	if output == "" {
		return ""
	}
	return fmt.Sprintf(" (it said %q)", mask.Cut(output, maxQuote))
}

// Data marks text off as data in a prompt. The tags carry the digest of the text.
// A text cannot contain its own digest, so nothing in it can fake the closing tag.
func Data(label, text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("<data %x: %s>\n%s\n</data %[1]x>\n", sum[:16], label, text)
}
