package shell

import "errors"

const maxWordVars = 64

type origin struct{}

// Analyze reads a command line as bash would.
func Analyze(command string, env Env) *Script {
	return &Script{Err: errors.ErrUnsupported}
}
