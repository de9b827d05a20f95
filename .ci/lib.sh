# shellcheck shell=bash
# Installs pinned tools outside the checkout. Sourced by .ci/run and the run scripts in tests/.

tools=${HARNESS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/harness-tools}

die() {
	echo "$0: $*" >&2
	exit 2
}

# npm_tools NAME MANIFEST installs the packages of a package.json and prints the folder that holds
# their node_modules. The folder is named after the manifest's bytes and appears by a rename, so a
# changed pin installs afresh and an interrupted install is never taken for a whole one.
npm_tools() {
	local dir stage
	dir=$tools/$1-$(git hash-object "$2" | cut -c1-12)
	if [[ ! -d $dir ]]; then
		command -v npm >/dev/null || die "npm is not on PATH; install Node.js 20.19 or later"
		echo "installing $2 into $dir" >&2
		mkdir -p "$tools" && stage=$(mktemp -d "$dir.XXXXXX") && cp "$2" "$stage/package.json" || return
		if ! npm install --prefix "$stage" --ignore-scripts --no-audit --no-fund --loglevel error >&2; then
			rm -rf "$stage"
			die "npm could not install $2"
		fi
		chmod 755 "$stage"
		if [[ -d $dir ]]; then rm -rf "$stage"; else mv "$stage" "$dir" || return; fi
	fi
	echo "$dir"
}

# tool NAME VERSION [GO_PACKAGE] installs a program and prints its path. It comes from conda-forge, or
# without micromamba from its Go package.
tool() {
	local dir=$tools/$1-$2
	if [[ -x $dir/bin/$1 ]]; then
		:
	elif command -v micromamba >/dev/null; then
		micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$1=$2" >&2 || return
	elif [[ -n ${3-} ]]; then
		go_tool "$1" "$3" "v$2"
		return
	else
		die "$1 comes from conda-forge; install micromamba"
	fi
	echo "$dir/bin/$1"
}

# go_tool NAME GO_PACKAGE VERSION installs a program that only Go's modules have, and prints its path.
go_tool() {
	local dir=$tools/$1-$3
	[[ -x $dir/bin/$1 ]] || GOBIN=$dir/bin go install "$2@$3" || return
	echo "$dir/bin/$1"
}

# isolator prints the command that runs another in a network namespace that has only loopback.
isolator() {
	[[ $(uname -s) == Linux ]] || die "this needs Linux, for its network namespace"
	if unshare --net true 2>/dev/null; then
		echo "unshare --net"
	elif unshare --net --map-root-user true; then
		echo "unshare --net --map-root-user"
	else
		die "cannot make a network namespace; install unshare (util-linux), then allow user namespaces or run as root"
	fi
}
