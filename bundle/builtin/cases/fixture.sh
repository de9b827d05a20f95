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
