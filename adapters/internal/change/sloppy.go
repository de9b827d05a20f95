package change

import (
	"encoding/json"
	"strings"

	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// Sloppy lists the files that a text in oh-my-pi's "sloppy" format changes.
// Its versions name a file in three ways, each in any case:
//
//	<SM:EDIT path="a.go">
//	*** SM:EDIT a.go
//	*** Edit File: a.go
//
// The format matches loosely, so no result is known.
func Sloppy(text string, resolve Resolve) []hooks.FileOp {
	var ops []hooks.FileOp
	for line := range strings.Lines(text) {
		for _, name := range sloppyNames(strings.TrimSpace(line)) {
			ops = append(ops, Write(resolve(name), nil)...)
		}
		if len(ops) > payload.MaxItems {
			break
		}
	}
	return ops
}

func sloppyNames(line string) []string {
	if strings.HasPrefix(line, "<") {
		return taggedNames(line)
	}
	header, ok := strings.CutPrefix(line, "***")
	if !ok {
		return nil
	}
	header = strings.TrimSpace(header)
	if rest, ok := cutPrefixFold(header, "SM:EDIT"); ok {
		return headerName(rest)
	}
	words, rest, _ := strings.Cut(header, ":")
	if strings.EqualFold(strings.Join(strings.Fields(words), " "), "Edit File") {
		return headerName(rest)
	}
	return nil
}

// headerName reads the path of a header, which may be a JSON string and may
// have the word "all" after it. A header without one continues the last file.
func headerName(rest string) []string {
	name := strings.TrimSpace(rest)
	lastWord := name[strings.LastIndexAny(name, " \t")+1:]
	if strings.EqualFold(lastWord, "all") {
		name = strings.TrimSpace(strings.TrimSuffix(name, lastWord))
	}
	if json.Unmarshal([]byte(name), &name) != nil {
		name = unquote(name)
	}
	if name == "" {
		return nil
	}
	return []string{name}
}

// taggedNames reads the path or file attribute of each opening tag on a line.
func taggedNames(line string) (names []string) {
	for tag := range strings.SplitSeq(line, "<") {
		attributes, ok := cutPrefixFold(tag, "SM:EDIT")
		if !ok {
			continue
		}
		if name := pathAttribute(attributes); name != "" {
			names = append(names, name)
		}
		if len(names) > payload.MaxItems {
			break
		}
	}
	return names
}

func pathAttribute(attributes string) string {
	for {
		before, value, ok := strings.Cut(attributes, "=")
		if !ok {
			return ""
		}
		key := strings.ToLower(strings.TrimSpace(before))
		if strings.HasSuffix(key, "path") || strings.HasSuffix(key, "file") {
			return attributeValue(strings.TrimSpace(value))
		}
		attributes = value
	}
}

func attributeValue(text string) string {
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		value, _, _ := strings.Cut(text[1:], text[:1])
		return strings.TrimSpace(value)
	}
	if end := strings.IndexAny(text, " \t\"'>"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimSuffix(text, "/")
}

func cutPrefixFold(text, prefix string) (rest string, ok bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}
