package payload

import "github.com/hookharness/harness/hooks"

// Blocks returns the blocks of one type in a message's content. Content that
// is a string counts as one block of the type "text".
func (r *Reader) Blocks(message hooks.Object, kind string) []hooks.Object {
	if content := message["content"]; len(content) > 0 && content[0] == '"' {
		if kind != "text" {
			return nil
		}
		return []hooks.Object{{"text": content}}
	}
	var blocks []hooks.Object
	for _, item := range r.List(message, "content") {
		if block := r.AsObject(item, "an item of content"); r.String(block, "type") == kind {
			blocks = append(blocks, block)
		}
	}
	return blocks
}
