package edit_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

func ExampleFile_Merge() {
	file := edit.File{Name: "settings.jsonc", Format: edit.JSONC}
	original := []byte(`{
  // The user's comments and layout are kept.
  "deny": ["Bash(sudo *)"]
}`)
	want := []stamp.Entry{{Kind: stamp.Item, Path: []string{"deny"}, Value: []byte(`"Bash(npm publish *)"`)}}

	installed, err := file.Merge(original, want, stamp.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", installed.Data)

	// To uninstall, merge again with no entries and the record of the first merge.
	removed, err := file.Merge(installed.Data, nil, installed.Record)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("restored:", bytes.Equal(removed.Data, original))
	// Output:
	// {
	//   // The user's comments and layout are kept.
	//   "deny": ["Bash(sudo *)", "Bash(npm publish *)"]
	// }
	// restored: true
}
