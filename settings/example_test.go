package settings_test

import (
	"fmt"
	"log"

	"github.com/hookharness/harness/settings"
)

func ExampleParse() {
	const text = `preset = "strict"
workspace = "~/src"
on_falure = "block"
`
	config, err := settings.Parse("config.toml", []byte(text), false)
	if err != nil {
		log.Fatal(err) // the text is not TOML
	}
	fmt.Println(config.Preset, config.WorkspaceIn("/home/ann"))

	// Unknown keys and invalid values are collected, so that all can be reported at once.
	fmt.Println(config.File.Err())
	// Output:
	// strict /home/ann/src
	// config.toml:3:1: unknown key "on_falure"; did you mean "on_failure"?
}
