package settings

// Policy is a [[policy]] table of a config or a manifest. It is either a rule that needs no script, or
// an exception to a built-in rule.
type Policy struct {
	// Command is a string or a list of them.
	Command  any      `koanf:"command" json:",omitempty"`
	Paths    []string `koanf:"paths" json:",omitempty"`
	Tools    []string `koanf:"tools" json:",omitempty"`
	Rule     string   `koanf:"rule" json:",omitempty"`
	In       string   `koanf:"in" json:",omitempty"`
	Decision string   `koanf:"decision"`
	Message  string   `koanf:"message" json:",omitempty"`
}

// Commands returns Command as a list. It reports false for a value of another type.
func (p Policy) Commands() (commands []string, ok bool) {
	switch value := p.Command.(type) {
	case nil:
		return nil, true
	case string:
		return []string{value}, true
	case []any:
		commands = []string{}
		for _, item := range value {
			text, isText := item.(string)
			if !isText {
				return nil, false
			}
			commands = append(commands, text)
		}
		return commands, true
	}
	return nil, false
}
