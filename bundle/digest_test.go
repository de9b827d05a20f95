package bundle

import "testing"

// The sum is that of the first release. If this fails, every lock in use is broken.
func TestADigestIsTheSameWhateverFrontendsABuildHas(t *testing.T) {
	dir := teamFolder(t, "hooks/a.sh", "a", "checks/b.sh", "b", "skills/c/SKILL.md", "c", "cases/d.jsonl", "d",
		"claude/e", "e", "omp/f", "f", "opencode/g", "g", "codex/README.md", "h", "README.md", "i", "hooks/a.sh~", "j")
	for _, frontends := range [][]string{{"claude"}, {"claude", "omp", "opencode"}, {"claude", "omp", "opencode", "codex"}} {
		env := teamEnv()
		env.Frontends = frontends
		b, err := Folder(dir, env)
		if err != nil {
			t.Fatal(err)
		}
		if got := b.format.digest(b, true); got != "a5394f8d02b4e5f00353023313cc465a5aec423fa7a206529aa775d09f18cbb4" {
			t.Errorf("with the frontends %v the digest is %s", frontends, got)
		}
	}
}
