package tests

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
)

const openCodeConfig = ".config/opencode/opencode.json"

const (
	claudeSample = `{
  "model": "opus",
  "permissions": {
    "deny": [
      "Bash(curl *)"
    ]
  },
  "hooks": {
    "PreToolUse": [
      {"matcher": "Bash", "hooks": [{"type": "command", "command": "true && true"}]}
    ]
  }
}
`
	openCodeSample = `{
  "model": "opus",
  "permission": {
    "bash": {
      "ls *": "allow"
    }
  }
}
`
	ompSample = `model: "opus"
bash:
  patterns:
  - {match: "curl *", approval: deny}
`
	configSample = `workspace = "~/opus"
[hooks]
  no-blind-stage = false
`
)

func inputFiles() []inputFile {
	return []inputFile{
		{claudeSettings, "claude", claudeSample, slices.Concat(jsonForms(claudeSample, "permissions"), claudeForms())},
		{openCodeConfig, "opencode", openCodeSample, slices.Concat(jsonForms(openCodeSample, "permission"), openCodeForms())},
		{openCodeConfig + "c", "opencode", openCodeSample, slices.Concat(jsonForms(openCodeSample, "permission"), openCodeForms())},
		{".omp/agent/config.yml", "omp", ompSample, yamlForms()},
		{configFile, "claude", configSample, tomlForms()},
	}
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func commonForms(f inputFile) []form {
	with := func(old, replacement string) string { return strings.ReplaceAll(f.sample, old, replacement) }
	tabs := form{name: "tabs", text: with("  ", "\t")}
	if f.frontend == "omp" {
		tabs.refusal = ":3:1: a tab cannot indent YAML"
	}
	return []form{
		{name: "plain", text: f.sample},
		{name: "BOM", text: "\ufeff" + f.sample},
		{name: "CRLF", text: with("\n", "\r\n")},
		tabs,
		{name: "four spaces", text: with("  ", "    ")},
		{name: "no final newline", text: strings.TrimSpace(f.sample)},
		{name: "empty"},
		{name: "blank", text: " \n\n"},
		{name: "BOM alone", text: "\ufeff"},
		{name: "non-ASCII", text: with("opus", "café 山田 🙂 e\u0301")},
		{name: "escapes", text: with("opus", `\u00e9 \"q\" \\ <&>`)},
		{name: "UTF-16LE", text: inUTF16(binary.LittleEndian, "\ufeff"+f.sample), refusal: "UTF-16"},
		{name: "UTF-16BE without BOM", text: inUTF16(binary.BigEndian, f.sample), refusal: "UTF-16"},
		{name: "code fence", text: "```\n" + f.sample + "```\n", refusal: ":1:1: this is a Markdown code fence"},
		{name: "no-break space", text: with(` "`, "\u00a0\""), refusal: "a no-break space"},
	}
}

// jsonForms takes the top-level key under which our rules go.
func jsonForms(sample, key string) []form {
	return []form{
		{name: "one line", text: strings.Join(strings.Fields(sample), " ")},
		{name: "braces alone", text: "{}"},
		{name: "null for an object", text: `{"a": 1, "` + key + `": null}`, means: `{"a": 1}`},
		{name: "huge numbers", text: `{"a": 12345678901234567890123, "b": 1e999, "c": -0.10}`},
		{name: "escaped key", text: `{"\u0070` + key[1:] + `": {}, "a": "\ud83d\ude42 \/"}`},
		{name: "duplicate key elsewhere", text: `{"a": 1, "a": 2}`},
		{name: "duplicate key", text: `{"` + key + `": {}, "` + key + `": {}}`, refusal: "appears more than once"},
		{name: "list for an object", text: `{"` + key + `": []}`, refusal: "is a list, not an object"},
		{name: "null alone", text: "null", refusal: "the top level is null"},
		{name: "cut short", text: `{"a": [`, refusal: ":1:8: "},
		{name: "typographic quotes", text: `{“a”: 1}`, refusal: ":1:2: “ is a typographic quote"},
		{name: "merge conflict", text: "{\n<<<<<<< HEAD\n}", refusal: ":2:1: this is a marker of a merge conflict"},
	}
}

func claudeForms() []form {
	const ignored = ", so the frontend would ignore this whole file"
	return []form{
		{name: "null for our lists", text: `{"hooks": {"PreToolUse": null}, "permissions": {"deny": null}}`, means: "{}"},
		{name: "comment", text: "{\n// mine\n}", refusal: ":2:1: a comment is not standard JSON" + ignored},
		{name: "trailing comma", text: `{"a": 1,}`, refusal: ":1:8: a trailing comma is not standard JSON" + ignored},
		{name: "null for another list", text: `{"permissions": {"ask": null}}`, refusal: "permissions.ask is not a list" + ignored},
		{
			name: "number as text", text: strings.Replace(claudeSample, `"type"`, `"timeout": "5", "type"`, 1),
			refusal: "hooks.PreToolUse[0].hooks[0].timeout is not a number above 0" + ignored,
		},
	}
}

func openCodeForms() []form {
	return []form{
		{name: "comments", text: "// a\n{ /* b */\n  \"permission\": { // c\n    \"edit\": \"ask\" // d\n  }\n} // e"},
		{name: "trailing commas", text: `{"a": [1,], "permission": {"bash": {"ls": "allow",},},}`},
		{name: "comments alone", text: "// mine\n", means: "{}"},
		{name: "permission shorthand", text: `{"permission": "allow"}`, means: `{"permission": {"*": "allow"}}`},
		{name: "bash shorthand", text: `{"permission": {"bash": "ask"}}`, means: `{"permission": {"bash": {"*": "ask"}}}`},
	}
}

func yamlForms() []form {
	return []form{
		{name: "braces alone", text: "{}\n"},
		{name: "comments", text: "# a\nbash: # b\n  # c\n  patterns:\n    # d\n    - match: ls # e\n      approval: allow\n# f\n"},
		{name: "comments alone", text: "# a\n\n# b"},
		{name: "anchors", text: "a: &a {k: 1}\nb: *a\nc:\n  <<: *a\n" + ompSample},
		{name: "flow style on one line", text: `{a: 1, bash: {patterns: [{match: ls, approval: allow}]}}`},
		{name: "empty flow list", text: "bash:\n  patterns: []\n", means: "bash: {patterns: []}"},
		{name: "document markers", text: "---\n" + ompSample + "...\n"},
		{name: "marker alone", text: "---\n"},
		{name: "null for an object", text: "a: 1\nbash: null\n", means: "a: 1"},
		{name: "no value for an object", text: "bash:\na: 1\n", means: "a: 1"},
		{name: "huge numbers", text: "a: 12345678901234567890123\nb: 1e999\nc: 0o17\n"},
		{name: "block text last", text: "a: |\n  one\n\n  two\n"},
		{name: "anchor on our path", text: "bash: &b\n  patterns: []\nother: *b\n", refusal: "through a YAML anchor"},
		{name: "duplicate key", text: "bash: {}\nbash: {}\n", refusal: `:2:1: the key "bash" appears more than once`},
		{name: "two documents", text: "a: 1\n---\nb: 2\n", refusal: ":2:1: a second YAML document"},
		{name: "CR alone", text: "# a\rb: 1\r", refusal: "the lines end in a carriage return alone"},
	}
}

func tomlForms() []form {
	return []form{
		{name: "one line", text: "hooks = { no-blind-stage = false }"},
		{name: "dotted and quoted keys", text: `hooks."no-blind-stage" = false`},
		{name: "comments", text: "# a\nkeep = [\n  'x', # b\n]\n[hooks] # c\nno-blind-stage = false # d\n"},
		{name: "comments alone", text: "# mine"},
		{name: "braces alone", text: "{}", refusal: ":1:1: "},
		{name: "null", text: "hooks = null\n", refusal: ":1:9: "},
		{name: "huge number", text: "[vars]\na = 12345678901234567890123\n", refusal: ":2:5: "},
		{name: "duplicate key", text: "ask = 'deny'\nask = 'prompt'\n", refusal: ":2:1: key ask is already defined"},
		{name: "text for a switch", text: "[hooks]\nno-blind-stage = 'no'\n", refusal: ":2:1: "},
		{name: "typographic quotes", text: "preset = “strict”\n", refusal: ":1:10: “ is a typographic quote"},
		{name: "CR alone", text: "# a\rpreset = 'strict'\r", refusal: "the lines end in a carriage return alone"},
	}
}
