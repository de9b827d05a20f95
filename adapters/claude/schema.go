package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// valueType is the type that Claude Code requires of a value. A value of another type makes it ignore the file.
type valueType struct {
	name string
	fits func(value any) bool
	// extensible is set for a choice of names that later versions of Claude Code may add to.
	extensible bool
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func oneOf(names ...string) valueType {
	return valueType{name: "one of " + strings.Join(names, ", "), extensible: true, fits: func(value any) bool {
		name, _ := value.(string)
		return slices.Contains(names, name)
	}}
}

func anObject() valueType { return valueType{name: "an object", fits: is[object]} }
func aList() valueType    { return valueType{name: "a list", fits: is[[]any]} }
func aString() valueType  { return valueType{name: "a string", fits: is[string]} }
func aBool() valueType    { return valueType{name: "true or false", fits: is[bool]} }

func aStringList() valueType { return valueType{name: "a list of strings", fits: isStringList} }

func isStringList(value any) bool {
	items, isList := value.([]any)
	return isList && !slices.ContainsFunc(items, func(item any) bool { return !is[string](item) })
}

func aPositiveNumber() valueType {
	return valueType{name: "a number above 0", fits: func(value any) bool {
		n, _ := number(value)
		return n > 0
	}}
}

func aCount() valueType {
	return valueType{name: "a whole number above 0", fits: func(value any) bool {
		n, _ := number(value)
		return n > 0 && n == math.Trunc(n)
	}}
}

// check returns an error for the first of the keys whose value in o has another type.
func (s valueType) check(o object, keys ...string) error {
	for _, key := range keys {
		value, ok := lookup(o, key)
		if !ok || s.fits(value) {
			continue
		}
		if s.extensible && is[string](value) {
			return fmt.Errorf("%s is not %s (%w)", key, s.name, edit.ErrUnfamiliar)
		}
		return fmt.Errorf("%s is not %s", key, s.name)
	}
	return nil
}

// require is check for a key that must be there.
func (s valueType) require(o object, key string) error {
	if _, ok := o[key]; !ok {
		return fmt.Errorf("%s is missing", key)
	}
	return s.check(o, key)
}

// unmarshal reads valid JSON. Numbers stay text, because JavaScript accepts one that is too large for a float64.
func unmarshal(doc []byte, into any) error {
	dec := json.NewDecoder(bytes.NewReader(doc))
	dec.UseNumber()
	return dec.Decode(into)
}

// number returns a decoded value as JavaScript sees it, if it is a number.
func number(value any) (float64, bool) {
	text, ok := value.(json.Number)
	n, _ := text.Float64() // out of range is infinite
	return n, ok
}

// checkDocument is checkSettings for the editor.
func checkDocument(doc json.RawMessage) error {
	var values object
	if err := unmarshal(doc, &values); err != nil {
		return err
	}
	return checkSettings(values)
}

// guardEvents are those whose hooks can refuse a call. Claude Code ignores a
// file in which one of their hooks is invalid or misplaced. Under any other
// event, only the invalid item is skipped.
var guardEvents = []string{hooks.PreToolUse, hooks.PermissionRequest, hooks.PreSkillShellCommand}

// checkSettings finds an error that makes Claude Code ignore a whole file. It knows the keys that
// affect hooks and permissions, and some other common ones.
func checkSettings(o object) error {
	return cmp.Or(
		anObject().check(o, "hooks", "permissions", "env", "enabledPlugins", "statusLine",
			"sandbox", "sandbox.filesystem", "sandbox.network"),
		aList().check(o, "permissions.allow", "permissions.ask", "permissions.deny",
			"sandbox.filesystem.allowWrite", "sandbox.filesystem.denyWrite",
			"sandbox.filesystem.allowRead", "sandbox.filesystem.denyRead", "sandbox.network.allowedDomains",
			"sandbox.network.deniedDomains", "sandbox.network.allowUnixSockets"),
		aStringList().check(o, "permissions.additionalDirectories", "sandbox.excludedCommands"),
		aBool().check(o, "disableAllHooks", "allowManagedHooksOnly", "allowManagedPermissionRulesOnly",
			"includeCoAuthoredBy", "alwaysThinkingEnabled", "sandbox.enabled", "sandbox.failIfUnavailable",
			"sandbox.autoAllowBashIfSandboxed", "sandbox.allowUnsandboxedCommands",
			"sandbox.network.allowLocalBinding"),
		aString().check(o, "model", "outputStyle", "language", "apiKeyHelper", "statusLine.command"),
		aCount().check(o, "cleanupPeriodDays"),
		oneOf("default", "manual", "auto", "acceptEdits", "plan", "dontAsk", "bypassPermissions").
			check(o, "permissions.defaultMode"),
		oneOf("disable").check(o, "permissions.disableBypassPermissionsMode"),
		oneOf("latest", "stable", "rc").check(o, "autoUpdatesChannel"),
		oneOf("command").check(o, "statusLine.type"),
		checkPlugins(o),
		checkHooks(o),
	)
}

func checkPlugins(o object) error {
	plugins, _ := o["enabledPlugins"].(object)
	for _, name := range slices.Sorted(maps.Keys(plugins)) {
		if !is[bool](plugins[name]) && !isStringList(plugins[name]) {
			return fmt.Errorf("enabledPlugins[%q] is not true or false", name)
		}
	}
	return nil
}

func checkHooks(o object) error {
	errs := []error{checkNoGuardEvent(o)}
	registered, _ := o["hooks"].(object)
	for _, event := range slices.Sorted(maps.Keys(registered)) {
		if slices.Contains(guardEvents, event) {
			errs = append(errs, checkItems(o, "hooks."+event, checkGroup))
			continue
		}
		groups, _ := registered[event].([]any)
		for i, group := range groups {
			fields, _ := group.(object)
			if err := checkNoGuardEvent(fields); err != nil {
				errs = append(errs, fmt.Errorf("hooks.%s[%d].%w", event, i, err))
			}
		}
	}
	return cmp.Or(errs...)
}

// checkNoGuardEvent finds hooks of a guard event in an object where they do not belong.
func checkNoGuardEvent(o object) error {
	for _, event := range guardEvents {
		if len(objects(o[event])) > 0 {
			return fmt.Errorf(`%s belongs directly under "hooks"`, event)
		}
	}
	return nil
}

// checkItems checks each object in the list at key, which may be null.
func checkItems(o object, key string, check func(object) error) error {
	value, _ := lookup(o, key)
	items, isList := value.([]any)
	if !isList && value != nil {
		return fmt.Errorf("%s is not a list", key)
	}
	for i, item := range items {
		fields, ok := item.(object)
		if !ok {
			return fmt.Errorf("%s[%d] is not an object", key, i)
		}
		if err := check(fields); err != nil {
			return fmt.Errorf("%s[%d].%w", key, i, err)
		}
	}
	return nil
}

func checkGroup(group object) error {
	return cmp.Or(
		aString().check(group, "matcher"),
		aList().require(group, "hooks"),
		checkItems(group, "hooks", checkHandler),
	)
}

func checkHandler(h object) error {
	return cmp.Or(
		oneOf("command", "prompt", "agent", "http", "mcp_tool").require(h, "type"),
		aPositiveNumber().check(h, "timeout"),
		aString().check(h, "if", "statusMessage"),
		aBool().check(h, "once"),
		checkFieldsOfType(h),
	)
}

// checkFieldsOfType checks the keys that only one type of handler has. Claude Code ignores those keys
// in a handler of another type.
func checkFieldsOfType(h object) error {
	onFailure := oneOf("continue", "block")
	switch h["type"] {
	case "command":
		return cmp.Or(
			aString().require(h, "command"),
			aStringList().check(h, "args"),
			aBool().check(h, "async", "asyncRewake"),
			oneOf("bash", "powershell").check(h, "shell"),
			onFailure.check(h, "onFailure"),
		)
	case "prompt", "agent":
		return cmp.Or(aString().require(h, "prompt"), aString().check(h, "model"))
	case "http":
		return cmp.Or(
			aString().require(h, "url"),
			anObject().check(h, "headers"),
			aList().check(h, "allowedEnvVars"),
			onFailure.check(h, "onFailure"),
		)
	case "mcp_tool":
		return cmp.Or(aString().require(h, "server"), aString().require(h, "tool"))
	}
	return nil
}

// checkEntry checks a proposed entry, by checking settings that contain only that entry.
func checkEntry(e stamp.Entry) error {
	var value any
	if err := unmarshal(e.Value, &value); err != nil {
		return err
	}
	if e.Kind == stamp.Member {
		value = object{e.Key: value}
	} else {
		value = []any{value}
	}
	for _, key := range slices.Backward(e.Path) {
		value = object{key: value}
	}
	settings, _ := value.(object)
	return checkSettings(settings)
}
