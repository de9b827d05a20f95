package script

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

// The fields that Claude Code knows in an answer, and under its hookSpecificOutput
// beside those that the parser takes out.
const (
	topFields = `continue stopReason suppressOutput decision reason systemMessage terminalSequence
		hookSpecificOutput`
	specificFields = `decision updatedMCPToolOutput updatedToolOutput suppressOriginalPrompt reloadSkills retry
		sessionTitle initialUserMessage displayContent action content watchPaths worktreePath`
)

// readHandlerOutput reads a plugin's output just as Claude Code does. The
// mistakes that we point out to the author of a script pass in silence here,
// since the user of a plugin cannot fix them.
func (j job) readHandlerOutput(r process.Result) (hooks.Answer, error) {
	out := trimOutput(r.Stdout)
	opens := bytes.HasPrefix(out, []byte("{"))
	if opens && len(r.Stdout) == j.Command.MaxOutput {
		return hooks.Answer{}, fmt.Errorf("its answer is longer than %d bytes", len(r.Stdout))
	}
	if !opens || !bytes.HasSuffix(out, []byte("}")) || isJSONLog(out) {
		return j.plainAnswer(r.Status, out), nil
	}
	var top hooks.Object
	if json.Unmarshal(out, &top) == nil {
		dropUnknown(top, topFields)
		out, _ = json.Marshal(top) // it was read from JSON
	}
	answer, err := wire.Read(j.Event, out, string(r.Stderr))
	if err != nil {
		return hooks.Answer{}, err
	}
	dropUnknown(answer.Specific, specificFields)
	return answer, nil
}

func dropUnknown(o hooks.Object, known string) {
	maps.DeleteFunc(o, func(key string, _ json.RawMessage) bool { return !list.Has(known, key) })
}

// isJSONLog reports whether an output is several objects, none of which is an answer.
func isJSONLog(out []byte) bool {
	count := 0
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); count++ {
		var o hooks.Object
		if decoder.Decode(&o) != nil {
			return false
		}
		dropUnknown(o, topFields)
		if len(o) > 0 {
			return false
		}
	}
	return count > 1
}
