package script

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/hooks/script/internal/placeholder"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	pluginPrefix  = protocol.PluginPrefix
	pluginRootVar = pluginPrefix + "ROOT"
	pluginDataVar = pluginPrefix + "DATA"
	optionPrefix  = pluginPrefix + "OPTION_"
	// optionPlaceholder starts the name of the placeholder of an option.
	optionPlaceholder = "user_config."

	maxOptions = 1 << 20
)

// handlerCommand returns the program, arguments and environment of a plugin's handler.
func handlerCommand(c *hooks.Call) (process.Command, error) {
	handler := c.Hook.Handler
	options, err := readOptions(c)
	if err != nil {
		return process.Command{}, err
	}
	if err := checkOptionsUsed(c.Hook, options); err != nil {
		return process.Command{}, err
	}
	values := placeholder.Values{
		pluginRootVar: bundleDir(c),
		pluginDataVar: hooks.PluginData(c.Host.StateDir, handler.Plugin),
		projectVar:    c.ProjectDir(),
	}
	cmd := process.Command{Env: handlerEnv(c, values, options)}
	if !handler.NoShell {
		cmd.Path, cmd.Args = "/bin/sh", []string{"-c", values.InShell(handler.Command)}
		return cmd, nil
	}
	for key, value := range options {
		values[optionPlaceholder+key] = value
	}
	cmd.Path = values.InText(handler.Command)
	for _, arg := range c.Hook.Args {
		cmd.Args = append(cmd.Args, values.InText(arg))
	}
	return cmd, nil
}

// readOptions returns the options that the user has set, as text.
func readOptions(c *hooks.Call) (map[string]string, error) {
	if c.Hook.Handler.Options == "" {
		return nil, nil
	}
	path := filepath.Join(c.Host.Root, c.Hook.Handler.Options)
	data, err := safefs.ReadFile(path, maxOptions)
	if safefs.Absent(err) {
		return nil, fmt.Errorf("%s %w", path, ErrMissing)
	}
	if err != nil {
		return nil, err
	}
	var values map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // else a million would be spelled 1e+06
	if err := decoder.Decode(&values); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	options := map[string]string{}
	for key, value := range values {
		options[key] = strings.ReplaceAll(hooks.OptionText(value), "\x00", "")
	}
	return options, nil
}

// checkOptionsUsed fails a handler that names an option which cannot be filled in.
func checkOptionsUsed(h hooks.Hook, options map[string]string) error {
	text := h.Handler.Command + " " + strings.Join(h.Args, " ")
	for _, rest := range strings.Split(text, "${"+optionPlaceholder)[1:] {
		key, _, _ := strings.Cut(rest, "}")
		if !h.Handler.NoShell {
			return fmt.Errorf("its command line uses the option %s, "+
				`which is filled in only for a handler with "args"; tell the plugin's author`, key)
		}
		if _, set := options[key]; !set {
			return fmt.Errorf("it needs the option %s; set it under [options.%s] in the config", key, h.Handler.Plugin)
		}
	}
	return nil
}

// handlerEnv returns a handler's environment, and creates the folders and the file that it names.
// If that fails the handler still runs, since few use them.
func handlerEnv(c *hooks.Call, folders placeholder.Values, options map[string]string) []string {
	env := append(Env(c), protocol.InsideVar+"=1") // of two values the last counts
	env = append(env, pluginRootVar+"="+folders[pluginRootVar], pluginDataVar+"="+folders[pluginDataVar])
	for key, value := range options {
		env = append(env, optionVar(key)+"="+value)
	}
	makeStateFolder(c.Host, folders[pluginDataVar])
	if c.Name == hooks.SessionStart {
		// Nothing reads this file. It is not /dev/null, which a script might replace.
		path := filepath.Join(c.Host.StateDir, "plugin-env", c.Hook.Handler.Plugin)
		makeStateFolder(c.Host, filepath.Dir(path))
		_ = os.WriteFile(path, nil, 0o600)
		env = append(env, envFileVar+"="+path)
	}
	return env
}

func makeStateFolder(host *hooks.Host, dir string) {
	if _, err := os.Stat(dir); err == nil {
		return
	}
	if host.CreateStateDir == nil || host.CreateStateDir() == nil {
		_ = os.MkdirAll(dir, 0o700)
	}
}

// optionVar names the variable that holds an option.
func optionVar(key string) string {
	return optionPrefix + strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || strings.ContainsRune("0123456789", r) {
			return r
		}
		return '_'
	}, strings.ToUpper(key))
}

// isForeignPluginVar reports whether a variable of our own environment describes
// some other plugin, such as one whose hook started the frontend.
func isForeignPluginVar(name string) bool {
	switch name {
	case pluginRootVar, pluginDataVar, "CURSOR_PLUGIN_ROOT":
		return true
	}
	return strings.HasPrefix(name, optionPrefix)
}
