package claude

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	// knownMarketplaces, in the user's root, is where Claude Code copies each marketplace that settings name.
	knownMarketplaces = "plugins/known_marketplaces.json"
	maxKnown          = 8 << 20
)

// Tidy makes Claude Code forget the root's marketplace once that has been removed. Claude Code would
// otherwise keep the record for ever, and /plugin would report that the marketplace cannot be loaded.
func (Frontend) Tidy(site frontend.Site) error {
	folder := filepath.Join(site.Root, hooks.Folder)
	if conf.Exists(marketplacePath(site)) {
		return nil
	}
	path := safefs.Resolve(filepath.Join(userRoot(site), knownMarketplaces))
	data, _ := safefs.ReadFile(path, maxKnown)
	if !json.Valid(data) {
		return nil // without a readable file, Claude Code knows of no marketplace
	}
	for _, known := range conf.Members(data) {
		location := conf.Text(conf.Get(known.Value, "installLocation"))
		if location == "" || safefs.Resolve(location) != safefs.Resolve(folder) {
			continue
		}
		rest, err := removeMember(path, data, known)
		if err != nil {
			return fmt.Errorf("%w; to drop the marketplace, run: claude plugin marketplace remove %s", err, known.Key)
		}
		data = rest
	}
	return nil
}

// removeMember removes a top-level member from a JSON file whose content is data, and returns the new content.
func removeMember(path string, data []byte, member conf.Member) ([]byte, error) {
	unwanted := stamp.Settings{Entries: []stamp.Entry{{Kind: stamp.Member, Key: member.Key, Value: member.Value}}}
	result, err := edit.File{Name: path, Format: edit.JSON}.Merge(data, nil, unwanted)
	if err != nil {
		return nil, err
	}
	return result.Data, safefs.WriteFile(path, result.Data, 0o600)
}
