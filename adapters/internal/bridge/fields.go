package bridge

import (
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// No JavaScript frontend has a single event with all the fields of SubagentStop, PreCompact or
// SessionEnd. So the adapter gathers those fields from several places, and sends them under the
// protocol's names, as {"protocol": EVENT, "fields": {...}}.
const (
	eventKey  = "protocol"
	fieldsKey = "fields"
)

// gatheredFields lists the text fields of each such event.
func gatheredFields(event string) []string {
	switch event {
	case eventname.SubagentStop:
		return []string{"agent_id", "agent_type", "agent_transcript_path", "last_assistant_message"}
	case eventname.PreCompact:
		return []string{"trigger", "custom_instructions"}
	case eventname.SessionEnd:
		return []string{"reason"}
	}
	return nil
}

// ReadGathered sets the name and the fields of an event that the adapter has
// gatheredFields. It reports false if the payload is of another kind.
func ReadGathered(r *payload.Reader, top hooks.Object, e *hooks.Event) bool {
	name := r.String(top, eventKey)
	keys := gatheredFields(name)
	if keys == nil {
		return false
	}
	e.Name = name
	fields := r.Object(top, fieldsKey)
	for _, key := range keys {
		e.Fields.Set(key, r.String(fields, key))
	}
	if name == eventname.SubagentStop {
		e.Fields.Set("stop_hook_active", fields.Bool("stop_hook_active"))
	}
	return true
}

// SampleGathered is the inverse of ReadGathered.
func SampleGathered(e *hooks.Event, top payload.Map) bool {
	if gatheredFields(e.Name) == nil {
		return false
	}
	top[eventKey], top[fieldsKey] = e.Name, e.Fields
	return true
}
