package shell

import (
	"strings"
	"testing"
)

func TestLaunchersAreLookedThrough(t *testing.T) {
	table(t, [][2]string{
		{"npx -y prisma@5.1 db push", "npx:prisma db push"},
		{"npx -p typescript tsc -p x", "npx:tsc -p x"},
		{"npx @railway/cli@latest up", "npx:railway up"},
		{"bunx @acme/tool@2 a", "bunx:tool a"},
		{"npx -c 'a && b'", "npx:a; npx:b"},
		{"npx --help a", ""},
		{"npm exec a -- --force", "npm:a --force"},
		{"npm -w web exec -- a b", "npm:a b"},
		{"npm run a", ""},
		{"pnpm --filter web exec a", "pnpm:a"},
		{"pnpm prisma generate", "pnpm:prisma generate"},
		{"pnpm rm -r left-pad", ""},
		{"yarn install a b", ""},
		{"yarn workspace web run a b", "yarn:a b"},
		{"bun x a", "bun:a"},
		{"bun run src/main.ts", ""},
		{"bun -e 'a()'", ""},
		{"uv run --with x --frozen a -p", "uv:a -p"},
		{"uv run tool.py a", "uv:python tool.py a"},
		{"uv tool run ruff==0.5 check", "uv:ruff check"},
		{"uv pip install a", ""},
		{"poetry run python -um a.b c", "poetry:python -um a.b c; poetry:python:a.b c"},
		{"python3.12 -W ignore -mpip list", "python3.12:pip list"},
		{"python x.py -m a", ""},
		{"python -c a -m b", ""},
		{"conda run -n base a", "conda:a"},
		{"bundle exec sudo a", "bundle:sudo:a"},
		{"mise exec node@22 -- a", "mise:a"},
		{"direnv exec . a", "direnv:a"},
		{"dotenv -e .env -- a", "dotenv:a"},
		{"op run --env-file=x -- a -- b", "op:a -- b"},
		{"cross-env A=1 a", "cross-env:a"},
		{"flock -w 5 /tmp/l a", "flock:a"},
		{"flock /tmp/l -c 'a b'", "flock:a b"},
		{"flock -n 9", ""},
	}, func(command string) string {
		_, launched, _ := strings.Cut(listing(command), "; ")
		return launched
	})
}

func TestLaunchedCommandKeepsItsContext(t *testing.T) {
	inv := last(t, "A=1 uv run --directory api a <<< text; b", "a")
	if inv.Parent.Program != "uv" || inv.Dir != "/work/app/api" || inv.Stdin == nil || len(inv.Assigns) != 1 {
		t.Errorf("parent %s, dir %s, stdin %v, assigns %v", inv.Parent.Program, inv.Dir, inv.Stdin, inv.Assigns)
	}
	if dir := last(t, "uv run --directory api a; b", "b").Dir; dir != "/work/app" {
		t.Errorf("the launcher moved the shell to %s", dir)
	}
}

func TestRimrafDeletesTrees(t *testing.T) {
	effects := last(t, "npx rimraf@5 src", "rimraf").Effects()
	if len(effects) != 1 || effects[0].Op != Delete || !effects[0].Recursive || !effects[0].Target.Is("src") {
		t.Errorf("effects: %+v", effects)
	}
}
