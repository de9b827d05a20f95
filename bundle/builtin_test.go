package bundle

import (
	"io/fs"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/settings/tomlfile"
)

func TestTheEmbeddedManifestReadsAlikeWhenChecked(t *testing.T) {
	b, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	text, _ := fs.ReadFile(b.FS, manifestName)
	var checked manifest
	file, err := tomlfile.Decode(manifestName, text, &checked)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(checked, b.manifest); diff != "" || file.Err() != nil {
		t.Errorf("%v\n%s", file.Err(), diff)
	}
}
