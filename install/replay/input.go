package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/transcript"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
)

// stdin is the path that means standard input.
const stdin = "-"

// input turns files into calls.
type input struct {
	Options
	m      *install.Machine
	report *Report
	calls  chan call

	files []file
	// done and total are in bytes. A pipe adds nothing to total.
	done, total int64
}

// file is one input. If the user named it, a failure to read it is an error. One found in a
// folder is only skipped.
type file struct {
	path  string
	named bool
}

// find lists the files to read.
func (in *input) find(roots []install.Root) error {
	if in.Cwd != "" {
		if info, err := os.Stat(in.m.Abs(in.Cwd)); err != nil || !info.IsDir() {
			return fmt.Errorf("--cwd %s is not a folder; name one that exists", in.Cwd)
		}
	}
	for _, path := range in.Paths {
		switch info, err := os.Stat(path); {
		case path == stdin:
			in.files = append(in.files, file{path, true})
		case err != nil:
			return fmt.Errorf("cannot replay %s: %w", path, errors.Unwrap(err))
		case info.IsDir():
			in.search(path)
		default:
			in.files, in.total = append(in.files, file{path, true}), in.total+info.Size()
		}
	}
	dirs := in.Paths
	if len(dirs) == 0 {
		dirs = in.searchOwn(roots)
	}
	switch {
	case len(dirs) == 0:
		return fmt.Errorf("%s keeps no transcripts that harness can read; name a file to replay",
			roots[0].Frontend.Facts().Title)
	case len(in.files)+len(in.report.Skipped) == 0:
		return fmt.Errorf("there are no transcripts in %s; name a file to replay", strings.Join(dirs, " or "))
	}
	return nil
}

// searchOwn adds the user's transcripts, and returns where it looked.
func (in *input) searchOwn(roots []install.Root) (dirs []string) {
	for _, root := range roots {
		if root.Repo != "" { // a project's sessions are kept with the user's
			root.Root = root.Frontend.Root(in.m.Env)
		}
		for _, dir := range transcript.Dirs(root.Frontend, root.Site) {
			in.search(dir)
			dirs = append(dirs, in.m.Abbreviate(dir))
		}
	}
	return dirs
}

func (in *input) search(dir string) {
	paths, err := transcript.Find(dir)
	if err != nil {
		in.report.Skipped = append(in.report.Skipped, strings.Split(err.Error(), "\n")...)
	}
	for _, path := range paths {
		in.files = append(in.files, file{path: path})
		if info, err := os.Stat(path); err == nil {
			in.total += info.Size()
		}
	}
}

// read sends every call, and closes the channel.
func (in *input) read() error {
	defer close(in.calls)
	defer in.Progress(0, 0)
	for _, f := range in.files {
		switch err := in.readFile(f.path); {
		case err == nil:
			in.report.Files++
		case f.named:
			return fmt.Errorf("cannot replay: %w", err)
		default:
			in.report.Skipped = append(in.report.Skipped, err.Error())
		}
	}
	return nil
}

// Write counts what has been read.
func (in *input) Write(p []byte) (int, error) {
	in.done += int64(len(p))
	in.Progress(int(in.done>>10), int(in.total>>10))
	return len(p), nil
}

func (in *input) readFile(path string) error {
	source := in.Stdin
	if path != stdin {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		source = f
	}
	start := frontend.Session{Env: in.m.Env, Pinned: in.Cwd != ""}
	start.Cwd = in.m.Abs(in.Cwd)
	for line, err := range transcript.Read(io.TeeReader(source, in), start) {
		if err != nil {
			return err
		}
		if line.Frontend == "" && line.Err == nil {
			line.Turn = bareCommand(line.Fields, start)
		}
		in.send(Place{path, line.Number}, line)
	}
	return nil
}

// bareCommand reads a line that no frontend has claimed. One with a type is a
// transcript's own bookkeeping.
func bareCommand(fields hooks.Object, s frontend.Session) frontend.Turn {
	if command := fields.String("command"); command != "" {
		s.Enter(fields.String("cwd"))
		return frontend.Turn{Calls: []*hooks.Event{dispatch.ShellCall(command, s.Cwd)}}
	}
	if fields.String("type") == "" {
		return frontend.Turn{Err: errors.New(`it is not a transcript line, and has no "command" text`)}
	}
	return frontend.Turn{}
}

// send leaves out a call with malformed input, which a frontend rejects before any hook.
func (in *input) send(at Place, line transcript.Line) {
	r := in.report
	for _, e := range line.Calls {
		line.Err = cmp.Or(line.Err, e.Err)
		if e.Err == nil {
			r.Calls++
			in.calls <- call{at, line.Frontend, e, r.Calls}
		}
	}
	if line.Err == nil {
		return
	}
	r.Unreadable++
	if r.FirstUnreadable == nil {
		r.FirstUnreadable = &Fault{at, strings.Replace(line.Err.Error(), "the event", "it", 1)}
	}
}
