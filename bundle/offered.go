package bundle

import (
	"github.com/hookharness/harness/settings"
)

// CheckOffered says why Add would not find a plugin in a marketplace, of which dir
// is a copy. It fetches nothing, and does not read the plugin itself.
func CheckOffered(dir, name string) error {
	files, err := folderSource(dir).snapshot()
	if err != nil {
		return err
	}
	_, err = files.locate(settings.Subscription{Source: dir, Plugin: name})
	return err
}
