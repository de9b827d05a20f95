package powershell

import (
	"strings"
	"unicode/utf8"

	"github.com/hookharness/harness/hooks/internal/list"
)

// PowerShell's own variables get a prefix, which keeps them apart from the environment's.
const (
	ownPrefix    = "ps_"
	currentItem  = ownPrefix + "_"
	nullVariable = ownPrefix + "null"
)

func isNameByte(c byte) bool {
	isLower := 'a' <= c && c <= 'z'
	isUpper := 'A' <= c && c <= 'Z'
	return isLower || isUpper || strings.IndexByte("_0123456789", c) >= 0
}

func isNameRune(r rune) bool { return r < utf8.RuneSelf && isNameByte(byte(r)) }

// variable reads $name, $scope:name or ${name}, if one comes next.
func (r *reader) variable(b *builder) bool {
	var name string
	switch {
	case r.take("${"):
		name = r.skipPast("}")
	case r.startsName('$'):
		r.take("$")
		name = r.name()
		if list.Has("env global script local using", strings.ToLower(name)) && r.take(":") {
			name += ":" + r.name()
		}
	default:
		return false
	}
	name = posixName(name)
	if name == ownPrefix+"true" || name == ownPrefix+"false" {
		b.literal(name[len(ownPrefix):])
		return true
	}
	isAlone := b.parts == 0
	b.expansion(`"${` + name + `}"`)
	if isAlone {
		b.variable = name
	}
	return true
}

func (r *reader) name() string {
	rest := strings.TrimLeftFunc(r.rest, isNameRune)
	name := r.rest[:len(r.rest)-len(rest)]
	r.rest = rest
	return name
}

// members reads the properties after a variable. One such as .FullName keeps the
// value; any other makes it unknown.
func (r *reader) members(b *builder) {
	for r.startsName('.') {
		r.take(".")
		if !list.Has("fullname path pspath", strings.ToLower(r.name())) {
			*b = builder{word: word{kind: b.kind}}
			b.expansion(computed)
		}
	}
}

// posixName returns the name under which the analysis knows a variable.
func posixName(name string) string {
	scope, name, hasScope := strings.Cut(strings.ToLower(name), ":")
	if !hasScope {
		scope, name = "", scope
	}
	name = strings.Map(func(r rune) rune {
		if isNameRune(r) {
			return r
		}
		return '_'
	}, name)
	switch {
	case name == "home", scope == "env" && name == "userprofile":
		return "HOME"
	case scope == "env" && (name == "temp" || name == "tmp"):
		return "TMPDIR"
	case name == "pwd":
		return "PWD"
	case name == "psitem":
		return currentItem
	case scope == "env" && name != "" && name[0] > '9':
		return strings.ToUpper(name)
	}
	return ownPrefix + name
}

// startsName reports whether the text goes on with sigil and then a name.
func (r *reader) startsName(sigil byte) bool {
	return len(r.rest) > 1 && r.rest[0] == sigil && isNameByte(r.rest[1])
}
