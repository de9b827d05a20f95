package tests

import "os"

// The files of addBundles: a skill of a bundle, and a file of a plugin.
const (
	skillSource  = "team/skills/notes/SKILL.md"
	skillFile    = ".claude/skills/notes/SKILL.md"
	pluginSource = "plug/notes.txt"
	pluginFile   = ".claude/hooks/harness/plug/notes.txt"
)

// bundlesConfig subscribes to the bundles of addBundles.
const bundlesConfig = "[[bundle]]\nsource = \"~/team\"\n[[bundle]]\nsource = \"~/plug\"\n"

// page is a text whose first and last lines can change without a clash.
func page(first, last string) string { return first + "\n\nThe middle.\n\n" + last + "\n" }

// addBundles writes a bundle and a plugin into the home.
func (w world) addBundles() {
	w.write("team/harness.toml", "name = \"team\"\n")
	w.write("plug/.claude-plugin/plugin.json", `{"name": "plug"}`)
	w.write("plug/hooks/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)
	w.write("plug/skills/tips/SKILL.md", "A tip.\n")
	w.publish("last")
}

// publish changes the last line of both sources.
func (w world) publish(last string) {
	w.write(skillSource, page("first", last))
	w.write(pluginSource, page("first", last))
}

// shareSkills makes oh-my-pi's folder of skills a link to that of Claude Code.
func (w world) shareSkills() {
	w.check(os.MkdirAll(w.path(".claude/skills"), 0o755))
	w.check(os.MkdirAll(w.path(".omp/agent"), 0o755))
	w.check(os.Symlink("../../.claude/skills", w.path(".omp/agent/skills")))
}
