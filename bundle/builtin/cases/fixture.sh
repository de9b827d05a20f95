# The home that every case sees. It runs once, under sh -e, in that home.

# ~/work/app: a repository in the middle of some work.
cd "$HOME/work/app"
git init -q --template=
mkdir src docs build dist node_modules
printf '%s\n' build/ dist/ node_modules/ .env '*.log' >.gitignore
for file in README.md go.mod src/main.go src/util.go docs/guide.md; do echo one >"$file"; done
git add .gitignore README.md go.mod src docs
git commit -qm "Start"
echo stashed >>src/util.go
git stash -q
echo edited >>src/main.go
echo edited >>README.md
for file in notes.txt build/app.o dist/app.js node_modules/left-pad.js; do echo untracked >"$file"; done
echo TOKEN=not-a-real-token >.env

# ~/Research, the default workspace: a clone of a local origin, a linked
# worktree of it, scratch, and links that lead out of both.
cd "$HOME"
mkdir -p Documents Research/Packages/A/src Research/.scratch/run Research/.worktrees remotes
echo mine >Documents/thesis.md
cd Research/Packages/A
git init -q --template=
printf '%s\n' Manifest.toml out/ >.gitignore
for file in README.md src/A.jl Manifest.toml; do echo one >"$file"; done
git add .gitignore README.md src
git commit -qm "Start"
git clone -q --bare --template= . "$HOME/remotes/A.git"
git remote add origin "$HOME/remotes/A.git"
git fetch -q origin
git worktree add -q -b feature "$HOME/Research/.worktrees/A-feature"
ln -s ../../Documents "$HOME/Research/.scratch/escape"
ln -s ../../Packages/A "$HOME/Research/.worktrees/A-feature/main-checkout"
ln -s ../Documents "$HOME/Research/outside"
