package suggest

import (
	"fmt"
	"slices"
)

// Check returns an error with a hint unless name is one of the known ones.
func Check(noun, name string, known []string) error {
	if slices.Contains(known, name) {
		return nil
	}
	return fmt.Errorf("unknown %s %q; %s", noun, name, Hint(name, known))
}
