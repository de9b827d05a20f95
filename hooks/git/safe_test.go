package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlySafeDirectoryIsInherited(t *testing.T) {
	for name, variables := range map[string][]string{
		"pairs": {
			"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=Safe.Directory", "GIT_CONFIG_VALUE_0=/work",
			"GIT_CONFIG_KEY_1=core.sshCommand", "GIT_CONFIG_VALUE_1=mark",
		},
		"parameters":  {"GIT_CONFIG_PARAMETERS='safe.directory=/work' 'core.sshCommand=mark'"},
		"global file": {"GIT_CONFIG_GLOBAL=$HOME/other"},
		"system file": {"GIT_CONFIG_SYSTEM=$HOME/other"},
	} {
		t.Run(name, func(t *testing.T) {
			home := fixture(t, `git config -f ../other safe.directory /work
				git config -f ../other core.sshCommand mark; git config safe.directory /own-claim`)
			for _, v := range variables {
				name, value, _ := strings.Cut(os.ExpandEnv(v), "=")
				t.Setenv(name, value)
			}
			out, err := Run(t.Context(), filepath.Join(home, "r"), "config", "--list", "--show-scope")
			if err != nil || !strings.Contains(out, "command\tsafe.directory=/work\n") {
				t.Errorf("safe.directory did not arrive: %v\n%s", err, out)
			}
			if strings.Contains(out, "sshcommand") || strings.Contains(out, "command\tsafe.directory=/own-claim") {
				t.Errorf("another setting arrived:\n%s", out)
			}
		})
	}
}
