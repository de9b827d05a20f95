package shell

import (
	"fmt"
	"strings"
	"testing"
)

func showOptions(opts Options) string {
	var parts []string
	for _, opt := range opts.List {
		if opt.HasValue {
			opt.Name += "=" + show(opt.Value)
		}
		parts = append(parts, opt.Name)
	}
	return strings.TrimSpace(strings.Join(parts, " ") + " | " + showAll(opts.Operands))
}

func TestOptions(t *testing.T) {
	gnu := Syntax{Short: "o:i::", Long: "output: force follow all all-of", Prefixes: true}
	table(t, [][2]string{
		{"-rf a -v b", "-r -f -v | a b"},
		{"-vox -o -y -vo z", "-v -o=x -o=-y -v -o=z |"},
		{"-i a -i.bak", "-i -i=.bak | a"},
		{"--output a --output=b --out c --output=", "--output=a --output=b --output=c --output='' |"},
		{"--forc --fo --all --other=1", "--force --fo --all --other=1 |"},
		{"a -- -f - --", "| a -f - --"},
		{`-o"$X"/a --output=$X $X -f$X --$X`, "-o=<$X/a> --output=<$X> -f --$X | <$X>"},
		{"-o", "-o |"},
	}, func(args string) string { return showOptions(gnu.Parse(last(t, "p "+args, "p").Args)) })

	opts := Syntax{Long: "force", InOrder: true}.Parse(last(t, "p --forc a -f", "p").Args)
	if got := showOptions(opts); got != "--forc | a -f" || opts.Dashes != -1 {
		t.Errorf("in order and without prefixes: %s, dashes at %d", got, opts.Dashes)
	}
	opts = gnu.Parse(last(t, "p -o1 a --output 2 -- b", "p").Args)
	if value, _ := opts.Value("-o", "--output"); value.Text != "2" || opts.Dashes != 1 {
		t.Errorf("last value %q, dashes at %d", value.Text, opts.Dashes)
	}
}

func TestGit(t *testing.T) {
	table(t, [][2]string{
		{"git add -C x", "add [-C x] /work/app"},
		{"git -C a -C '' -C ../b -c k=v --no-pager log", "log [] /work/app/b"},
		{"git -C $X status", "status []"},
		{"git --git-dir g --work-tree=w rm a", "rm [a] /work/app g w"},
		{"export GIT_DIR=g; GIT_WORK_TREE=w git rm", "rm [] /work/app g w"},
		{"git $X a", "[a] /work/app"},
		{"git --help add", "help [add] /work/app"},
	}, func(command string) string {
		g, _ := last(t, command, "git").Git()
		text := fmt.Sprintf("%s [%s] %s", g.Subcommand, showAll(g.Args), g.Dir)
		if g.GitDir != nil {
			text += " " + g.GitDir.Text + " " + g.WorkTree.Text
		}
		return strings.TrimSpace(text)
	})
}

func effects(command string) string {
	var parts []string
	for _, inv := range Analyze(command, testEnv()).Invocations {
		for _, e := range inv.Effects() {
			text := string(e.Op) + " " + show(e.Target)
			if e.Recursive {
				text += " tree"
			}
			if e.Partial {
				text += " partly"
			}
			if e.Sources != nil {
				text += " from " + showAll(e.Sources)
			}
			if e.Content != nil {
				text += fmt.Sprintf(" %q", e.Content.Text)
			}
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "; ")
}

func TestRedirections(t *testing.T) {
	table(t, [][2]string{
		{"p >a >>b 2>c &>d &>>e >|f <>g >&h {fd}>i", "write a; append b; write c; write d; append e; write f; edit g; write h; write i"},
		{"p 2>&1 >&2 >&- 3<&0 4>&3- <a <<<b > >(c) '>' d", ""},
		{"(( a > b )); [[ a > b ]]", ""},
		{"> a", "write a"},
		{"exec >a", "write a"},
		{"{ p; q; } >a; for i in 1 2; do p; done >>b; [[ x ]] >c", "write a; append b; write c"},
		{"f() { p; } >a; f >b", "write b; write a"},
		{"p >$X/a >~/b", "write <$X/a>; write /home/me/b"},
		{"echo hi >a >b 2>c", `write a; write b "hi\n"; write c`},
		{"cat >a <<'E'\n$x\nE", `write a "$x\n"`},
	}, effects)
	if inv := last(t, "env -C /a p >f", ""); inv.Dir != "/work/app" || len(inv.Redirects) != 1 {
		t.Errorf("the redirection is opened in %s: %v", inv.Dir, inv.Redirects)
	}
}

func TestProgramEffects(t *testing.T) {
	table(t, [][2]string{
		{"rm a -f b; rm --rec c; rm -- -r; rm --help", "delete a; delete b; delete c tree; delete -r"},
		{"rmdir a; unlink b; shred -n 3 c; shred -zu d", "delete a; delete b; write c; delete d"},
		{"p | tee a >(q); echo x | sudo tee -a b", `write a; append b "x\n"`},
		{"cp a b c; cp -rt d e; cp f", "write c from a b; write d tree from e"},
		{"mv -f a b", "move a tree; write b from a"},
		{"ln -srf a b; ln -s /c", "write b from a; write . from /c"},
		{"install -m 755 a b; install -d c", "write b from a; touch c"},
		{"touch -d now a; mkdir -pm 700 b", "touch a; touch b"},
		{"truncate -s 0 a; truncate -s+1 b", `write a ""; edit b`},
		{"dd if=a of=$X/b; dd of=c conv=notrunc; dd if=d", "write <$X/b>; edit c"},
		{"sed -n s/i/j/ a; sed -e -i a; sed -f i a", ""},
		{"sed -i s/x/y/ a b; sed -Ei.bak -e p c; sed p d --in-pl=.x", "edit a; edit b; edit c; edit d"},
		{"sed -i '' p a; sed -i .bak p b; sed -i '' -e p c; sed -e p -i .env d", "edit a; edit b; edit c; edit .env; edit d"},
		{"perl -pi -e p a; perl -0777 -i.bak -pe p b; perl -i x.pl c", "edit a; edit b; edit c"},
		{"perl -Mstrict -Ilib -ne print a; perl x.pl -i a", ""},
		{"ruby -pi -e p a; ruby -rdigest -e p b", "edit a"},
		{"gawk -i inplace -v n=1 p x=1 a; awk -i lib p b; awk '$1 > 2' c", "edit a"},
		{"sort -uo a a", "write a"},
		{"find a b -type f -delete; find -name x -delete; find -name -delete", "delete a tree; delete b tree; delete . tree partly"},
		{"find -L a -fprint b", "write b"},
		{"rsync -a --delete a/ b; rsync -an --delete a/ b", "write b tree from a/; delete b tree partly"},
		{"rsync -a --delete-after --exclude x a ~/", "write /home/me/ tree from a; delete /home/me/a tree partly"},
		{"rsync --remove-source-files a $H:b", "move a"},
		{"curl -sSLo a u; curl -o - u; curl -d -o u; curl -O u; curl --output-dir d -o b u", "write a; write . from u; write d/b"},
		{"wget -qO- u; wget -O a u; wget -P d u", "write a; write d from u"},
	}, effects)
}

func TestInlineCode(t *testing.T) {
	table(t, [][2]string{
		{"python3.12 -Buc 'a' -c b", "python a"},
		{"python - x <<E\na\nE", "python 'a\n'"},
		{"echo a | python3", "python 'a\n'"},
		{"echo a | python3 x.py", ""},
		{"echo a | python3 -m json.tool", ""},
		{"python -m pytest -c a", ""},
		{"node -r x --eval=a", "javascript a"},
		{"node -pe a", "javascript a"},
		{"node -p a", "javascript a"},
		{"deno eval a", "javascript a"},
		{"perl -lne a -E b f", "perl 'a\nb'"},
		{`ruby -e "a $X"`, "ruby <a $X>"},
		{"grep -e a", ""},
	}, func(command string) string {
		all := Analyze(command, testEnv()).Invocations
		if code, ok := all[len(all)-1].Code(); ok {
			return string(code.Language) + " " + show(code.Text)
		}
		return ""
	})
}

func TestInlineCodeEffects(t *testing.T) {
	table(t, [][2]string{
		{`python3 -c "os.remove('a'); shutil.rmtree('b'); shutil.rmtree(c); os.remove('$X')"`, "delete a; delete b tree"},
		{`python3 -c "open(os.path.join('a', 'b'), 'w'); (Path('c') / 'd').write_text(x)"`, "write a/b; write c/d"},
		{`python3 -c "shutil.copy('a', 'b'); os.rename('c', 'd')"`, "write b from a; move c tree; write d from c"},
		{`python3 -c "os.chdir('a'); os.remove('b'); os.chdir(x); os.remove('c'); os.remove('/d')"`, "delete a/b; delete /d"},
		{`node -e "fs.writeFileSync('a', x); fs.appendFileSync('b', x)"`, "write a; append b"},
		{`node -e "fs.rmSync('a', {recursive: true}); fs.readFileSync('b')"`, "delete a tree"},
		{`perl -e 'open(F, ">>", "a"); unlink "b"'; ruby -e 'File.write("c", x)'`, "append a; delete b; write c"},
	}, effects)
}

func TestInterpreterScripts(t *testing.T) {
	table(t, [][2]string{
		{"node --import tsx --env-file .env t.js a", "t.js a"},
		{"ruby -I lib -W t.rb", "t.rb"},
		{"perl -I lib t.pl", "t.pl"},
		{"deno run -A -c deno.json t.ts a", "t.ts a"},
		{"bun run --watch t.js", "t.js"},
		{"php -d a=b artisan migrate", "artisan migrate"},
		{"bun run build", ""},
		{"deno fmt t.ts", ""},
		{"node --check t.js", ""},
		{"python3 -m pytest t.py", ""},
	}, func(command string) string {
		run, _ := Analyze(command, testEnv()).Invocations[0].Interpreter()
		if run.Script == nil {
			return ""
		}
		return showAll(append([]Word{*run.Script}, run.Args...))
	})
}

func TestPythonWrites(t *testing.T) {
	table(t, [][2]string{
		{`open("a", "w").write(x); open('b', mode='ab'); io.open(r"c", "r+")`, "write a; append b; edit c"},
		{"with open(\n  encoding=f(1, 2), mode='x',\n  file='a') as f: pass", "write a"},
		{`open("a"); open("w"); open("a", "rb"); open("a", encoding="w")`, ""},
		{`Path("a").write_text(x); pathlib.Path("b").open("w"); Path("c").read_text()`, "write a; write b"},
		{"p = 'a'\nq = Path(p)\nopen(p, 'w')\nq.write_bytes(x)", "write a; write a"},
		{"p = 'a'\np = f()\nopen(p, 'w')", ""},
		{"p = 'a'\nfor p in x: open(p, 'w')", ""},
		{`open(d + "a", "w"); open("a" + d, "w"); open(f"{d}/a", "w"); open("$X/a", "w")`, ""},
		{"# open('a', 'w')\nprint(\"open('a', 'w')\")\n'''\nopen('a', 'w')\n'''", ""},
	}, func(code string) string { return effects("python3 <<E\n" + code + "\nE") })
}
