package codex

import (
	"bufio"
	"bytes"
	"cmp"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxStopRefusals limits how often hooks make the model continue in one turn. Codex itself has no limit.
const maxStopRefusals = 8

// canRefuseStop reports whether the turn is still within maxStopRefusals, by counting the earlier
// refusals in the transcript. If the event says that there were some but the transcript shows none,
// they cannot be counted, and no further refusal is allowed.
func canRefuseStop(e *hooks.Event) bool {
	if e.Err != nil {
		return false
	}
	if !e.Fields.Bool("stop_hook_active") {
		return true
	}
	count := countRefusals(cmp.Or(e.Fields.String("agent_transcript_path"), e.Transcript))
	return count > 0 && count < maxStopRefusals
}

// countRefusals returns the number of prompts that hooks have sent in the last turn, or 0 if it cannot
// tell. The text of a message cannot match the markers below, because its quotes are escaped.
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
