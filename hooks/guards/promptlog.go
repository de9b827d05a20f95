package guards

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/logfile"
	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/stamp/tilde"
)

// maxLoggedString keeps a Write call from logging a whole file.
const maxLoggedString = 400

type promptLogOptions struct {
	// Path is empty for the default, in the root.
	Path     string `json:"path"`
	MaxBytes int64  `json:"max_bytes"`
}

func defaultPromptLogOptions() *promptLogOptions {
	return &promptLogOptions{MaxBytes: logfile.DefaultMaxBytes}
}

func (o *promptLogOptions) Check() error {
	if o.Path != "" && !filepath.IsAbs(o.Path) && !strings.HasPrefix(o.Path, "~/") {
		return fmt.Errorf("path is %q; start it with / or ~/", o.Path)
	}
	if o.MaxBytes <= 0 {
		return errors.New("max_bytes must be above 0")
	}
	return nil
}

func promptLog() hooks.Builtin {
	return hooks.Builtin{
		Name:      "prompt-log",
		Summary:   "Logs each permission dialog to a private file, with secrets masked",
		OnFailure: hooks.Pass,
		Options:   func() any { return defaultPromptLogOptions() },
		Run:       func(call *hooks.Call) (hooks.Answer, error) { return hooks.Answer{}, logPrompt(call) },
	}
}

// promptLogOf returns the log that the prompt-log hook of a call writes.
func promptLogOf(call *hooks.Call) (logfile.Log, error) {
	options := defaultPromptLogOptions()
	err := call.Options(options)
	log := logfile.Log{Path: options.Path, MaxBytes: options.MaxBytes}
	switch host := call.Host; {
	case host.Direct && host.Getenv("LOG") != "": // the name is too common to trust in a frontend's environment
		log.Path = host.Getenv("LOG")
	case log.Path == "":
		log.Path = filepath.Join(host.Root, hooks.PromptLogPath)
	default:
		log.Path = filepath.Clean(tilde.Expand(log.Path, host.Home))
	}
	return log, err
}

func logPrompt(call *hooks.Call) error {
	log, err := promptLogOf(call)
	if err != nil {
		return err
	}
	line, err := promptLine(call.Event)
	if err != nil {
		return err
	}
	return log.Append(call.Context, line)
}

// promptLine names its fields as the protocol does, so that a line reads as an event.
func promptLine(e *hooks.Event) ([]byte, error) {
	input := e.Input
	if input == nil {
		input = hooks.Object{}
	}
	line := hooks.Marshal(struct {
		Time    string       `json:"time"`
		Session string       `json:"session_id"`
		Cwd     string       `json:"cwd"`
		Mode    string       `json:"permission_mode"`
		Tool    string       `json:"tool_name"`
		Input   hooks.Object `json:"tool_input"`
	}{time.Now().UTC().Format(time.RFC3339), e.Session, e.Cwd, e.Fields.String("permission_mode"), e.Tool, input})
	return mask.JSON(line, maxLoggedString)
}
