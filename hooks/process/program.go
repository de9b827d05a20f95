package process

import (
	"path"
	"slices"
	"strings"
)

// Needs returns the program that a script's #! line names, looking through env.
// It returns "" if the script has no such line.
func Needs(head []byte) string {
	argv := shebang(head)
	if len(argv) == 0 {
		return ""
	}
	if path.Base(argv[0]) != "env" {
		return argv[0]
	}
	takesValue := []string{"-u", "--unset", "-C", "--chdir", "-P"}
	for i := 1; i < len(argv); i++ {
		word := strings.TrimPrefix(strings.TrimPrefix(argv[i], "--split-string="), "-S")
		switch {
		case slices.Contains(takesValue, word):
			i++
		case word != "" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "="):
			return strings.Trim(word, `"'`)
		}
	}
	return ""
}
