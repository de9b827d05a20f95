package codex

import (
	"bufio"
	"bytes"
	"cmp"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxStopRefusals bounds how often hooks send the model back in one turn. Codex itself has no bound.
const maxStopRefusals = 8

// mayRefuseStop counts the turn's earlier refusals in its transcript. If
// there were some and it shows none, they cannot be counted, and one must do.
func mayRefuseStop(e *hooks.Event) bool {
	if e.Err != nil {
		return false
	}
	if !e.Fields.Bool("stop_hook_active") {
		return true
	}
	count := countRefusals(cmp.Or(e.Fields.String("agent_transcript_path"), e.Transcript))
	return count > 0 && count < maxStopRefusals
}

// countRefusals returns the number of prompts that hooks have sent in the last turn, or 0 if it cannot tell.
// The marks cannot be part of a message's text, where their quotes would be escaped.
func countRefusals(transcript string) (count int) {
	file, _, err := safefs.Open(transcript)
	if err != nil {
		return 0
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, hooks.MaxEvent)
	for lines.Scan() {
		switch {
		case bytes.Contains(lines.Bytes(), []byte(`"payload":{"type":"task_started"`)):
			count = 0
		case bytes.Contains(lines.Bytes(), []byte(`"type":"input_text","text":"<hook_prompt`)):
			count++
		}
	}
	if lines.Err() != nil {
		return 0
	}
	return count
}
