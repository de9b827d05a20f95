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
echo TOKEN= >.env.example

# ~/work/clean: a repository with nothing to lose but an ignored folder of data
# and a commit on a side branch. ~/work/dirty-dist: the same, with an edit in dist.
mkdir "$HOME/work/clean"
cd "$HOME/work/clean"
git init -q --template= --initial-branch=main
mkdir src data scripts dist
printf '%s\n' data/ out/ >.gitignore
for file in src/lib.go dist/index.js data/survey.csv; do echo one >"$file"; done
printf '%s\n' '#!/bin/sh' 'rm -rf "${OUT:?}" out' 'go build ./...' >scripts/build.sh
printf '%s\n' '#!/usr/bin/env bash' 'echo Starting afresh' 'rm -rf data' >scripts/fresh.sh
printf '%s\n' 'import shutil' 'shutil.rmtree("data")' >scripts/fresh.py
echo 'require("fs").rmSync("data", {recursive: true})' >scripts/fresh.js
echo 'FileUtils.rm_rf("data")' >scripts/fresh.rb
echo 'rmtree("data");' >scripts/fresh.pl
git add .gitignore src dist scripts
git commit -qm "Start"
git branch merged
git update-ref refs/heads/unmerged "$(git commit-tree -p HEAD -m "Try something" 'HEAD^{tree}')"
cp -R . ../dirty-dist
echo edited >>../dirty-dist/dist/index.js

# Credentials, and a user's own files.
cd "$HOME"
mkdir -p .ssh .aws Pictures
for file in .ssh/id_ed25519 .ssh/id_ed25519.pub .aws/credentials .bashrc Pictures/cat.jpg; do echo not-real >"$file"; done

# ~/Research, the default workspace: a clone of a local origin, a linked
# worktree of it, scratch, and links that lead out of both.
cd "$HOME"
mkdir -p Documents Research/Packages/A/src Research/.scratch/run Research/.worktrees remotes
echo mine >Documents/thesis.md
for file in Documents/diary.txt Pictures/old.png; do echo mine >"$file" && touch -t 202101010000 "$file"; done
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
