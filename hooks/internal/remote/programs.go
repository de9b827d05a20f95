package remote

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/shell"
)

// These lists name well-known programs, whose words must not be guessed at as those of an unknown one are.
const (
	// textTools take words as text, as file names or as a topic.
	textTools = `echo printf print man tldr info help whatis apropos cheat which whereis where type command hash
		alias unalias compgen complete grep egrep fgrep zgrep rg ag ack ugrep ast-grep sg semgrep fd fdfind find
		gfind locate mdfind fzf sed gsed awk gawk mawk sd tr cut sort uniq comm join paste column jq yq xq cat bat
		tac less more head tail tee wc nl diff cmp strings ls eza exa tree cd pushd z stat file du df touch mkdir
		rmdir rm unlink trash cp mv ln install rsync scp chmod chown truncate shred tar zip unzip gzip gunzip 7z
		patch basename dirname realpath test [ [[ (( : true false read unset export set local declare typeset
		readonly return exit shift trap eval source . let expr seq sleep wait kill pkill killall pgrep pidof ps lsof
		vi vim nvim nano emacs code cursor subl open xdg-open say logger notify-send terminal-notifier figlet cowsay
		tput stty history curl wget http https xh dig nslookup ping journalctl shellcheck shfmt git claude codex
		gemini opencode omp aider llm ollama harness ffmpeg magick pandoc`
	// buildTools build, test and check a project, or manage its dependencies. What they remove can be made again.
	buildTools = `go gofmt goimports golangci-lint gotestsum staticcheck cargo rustc rustup pytest py.test
		unittest tox nox jest vitest mocha playwright cypress rspec phpunit pest bats ctest tsc eslint prettier biome
		oxlint ruff black isort flake8 pylint mypy pyright rubocop coverage sphinx-build vite webpack esbuild next
		make gmake just task cmake ninja meson bazel gradle gradlew mvn mvnw sbt gcc g++ cc clang javac swift
		xcodebuild dotnet npm npx pnpm pnpx yarn bun bunx deno lerna turbo nx corepack pip pip3 pipx uv uvx poetry
		pipenv pdm hatch rye pixi conda mamba micromamba bundle bundler gem composer pod flutter dart brew port apt
		apt-get apt-cache dpkg dnf yum zypper apk pacman snap flatpak winget choco scoop nix-env nvm fnm volta asdf
		mise pyenv rbenv sdk direnv pre-commit husky lefthook ccache sccache rimraf del-cli knip`
	// localTools remove only what they make again at their next start. The tables cover their other commands.
	localTools = `docker podman nerdctl buildah docker-compose podman-compose kind k3d minikube tmux screen zellij pm2
		supervisorctl systemctl launchctl defaults xattr ip route jj gt stg tig lazygit watchman ssh-add ssh-keygen`
	// fileCommands are the programs besides those of the tables whose work the guardrail may stop.
	fileCommands = `rm rmdir unlink rimraf shred truncate find dd mv cp tee sed chmod chown git cat head tail grep
		printenv env sudo doas xargs eval cd timeout nohup mkfs wipefs sgdisk diskutil curl wget rsync scp kill pkill
		killall npx bunx uvx bundle redis-cli valkey-cli`
)

// isEveryday reports whether a program is a text or build tool, for which a word such as "delete" means no loss.
func isEveryday(program string) bool {
	const cmdlets = "write-*|select-*|get-*|out-*|*-content|*-host|*-variable|*-module|*-job|*-history"
	return list.Has(textTools, program) || list.Has(buildTools, program) ||
		pattern.Fits(cmdlets, strings.ToLower(program))
}

// isKnown reports whether some rule may stop a command of the program.
func isKnown(program string) bool {
	if list.Has(fileCommands, program) || pattern.Fits("mkfs.*", program) {
		return true
	}
	_, interprets := (&shell.Invocation{Program: program}).Interpreter()
	if interprets || shell.IsShell(program) {
		return true
	}
	isRunner := func(r runner) bool { return list.Has(r.programs, program) }
	runsOthers := isExecutor(program) || slices.ContainsFunc(runners, isRunner)
	return runsOthers || hasShapes(program) || isClient(program)
}

func hasShapes(program string) bool {
	return slices.ContainsFunc(toolTables(), func(table []tool) bool {
		return slices.ContainsFunc(table, func(t tool) bool { return list.Has(t.programs, program) })
	})
}

func isExecutor(program string) bool {
	return slices.ContainsFunc(executors, func(via executor) bool { return list.Has(via.programs, program) })
}

func isClient(program string) bool {
	return slices.ContainsFunc(clients, func(db client) bool { return list.Has(db.programs, program) })
}
