package shell

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func testEnv() Env {
	return Env{Dir: "/work/app", Home: "/home/me", Vars: map[string]string{"TMPDIR": "/tmp/t"}}
}

// show renders a word: <unknown>, glob!, or 'quoted' if it is empty or has a blank.
func show(w Word) string {
	switch {
	case !w.Known:
		return "<" + w.Text + ">"
	case w.Glob:
		return w.Text + "!"
	case w.Text == "" || strings.ContainsAny(w.Text, " \n"):
		return "'" + w.Text + "'"
	}
	return w.Text
}

func showAll(words []Word) string {
	var texts []string
	for _, w := range words {
		texts = append(texts, show(w))
	}
	return strings.Join(texts, " ")
}

// commands renders the programs of a script, each after its wrappers.
func commands(s *Script) string {
	var lines []string
	for _, inv := range s.Invocations {
		if inv.Bare() {
			continue
		}
		name := inv.Program
		if name == "" {
			name = show(inv.Name)
		}
		lines = append(lines, strings.TrimSpace(strings.Join(appended(inv.Via, name), ":")+" "+showAll(inv.Args)))
	}
	return strings.Join(lines, "; ")
}

// last returns the last invocation of a program; "" selects a bare statement.
func last(t *testing.T, command, program string) *Invocation {
	t.Helper()
	script := Analyze(command, testEnv())
	if script.Err != nil {
		t.Fatalf("%q: %v", command, script.Err)
	}
	for _, inv := range slices.Backward(script.Invocations) {
		if inv.Program == program {
			return inv
		}
	}
	t.Fatalf("%q: no %s in %s", command, program, commands(script))
	return nil
}

// table checks that each command, the first of a pair, renders as the second.
func table(t *testing.T, cases [][2]string, render func(command string) string) {
	t.Helper()
	for _, c := range cases {
		if got := render(c[0]); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

func listing(command string) string {
	script := Analyze(command, testEnv())
	if script.Err != nil {
		return commands(script) + " ERROR"
	}
	return commands(script)
}

func TestEveryCommandIsFound(t *testing.T) {
	table(t, [][2]string{
		{"", ""},
		{"a; b && c || d | e |& f & g\nh", "a; b; c; d; e; f; g; h"},
		{"a # b; c", "a"},
		{`a 'b; c' "d && e" f\;g`, "a 'b; c' 'd && e' f;g"},
		{"a \\\n b", "a b"},
		{"if a; then b; elif c; then d; else e; fi", "a; b; c; d; e"},
		{"case $(a) in $(b)) c;; *) d;; esac", "a; b; c; d"},
		{"while a; do b; done; until c; do d; done", "a; b; c; d"},
		{"for ((i=$(a); i<3; i++)); do b $i; done", "a; b <$i>"},
		{"(a; { b; }); ! c; coproc d", "a; b; c; d"},
		{"a $(b `c`) \"$(d)\" '$(e)' <(f) >(g)", "c; b <`c`>; d; f; g; a <$(b `c`)> <$(d)> $(e) <<(f)> <>(g)>"},
		{"x=$(a) y=($(b)) z[$(c)]=1", "a; b; c"},
		{"export x=$(a)", "a; export <x=$(a)>"},
		{": ${x:-$(a)} ${x/$(b)/$(c)} ${x:$(d)} ${x[$(e)]} >$(f)", "a; b; c; d; e; f; : <${x:-$(a)}> <${x/$(b)/$(c)}> <${x:$(d)}> <${x[$(e)]}>"},
		{"(( $(a) > b )); [[ $(c) > d ]]", "a; ((; c; [[ <$(c)> d"},
		{"a @(x|$(b))", "b; a @(x|$(b))!"},
		{"cat <<E\nrm x\n$(a) `b`\nE", "a; b; cat"},
		{"cat <<'E'\n$(a)\nE\nb", "cat; b"},
		{"cat <<\\E\n$(a)\nE", "cat"},
		{"cat <<E\nnever closed $(a)", "a; cat"},
		{`/usr/bin/git a; \rm b; "r"m c; "$X"/bin/rm d; $(which rm) e; $X f`, "git a; rm b; rm c; rm d; which rm; rm e; <$X> f"},
		{"exit; a", "exit; a"},
		{"a ${(f)x}; b", "a <${(f)x}>; b"},
		{"g\x00it a\x00; b \xff; c", "git a; b \uFFFD; c"},
		{"a; b\n)", "a; b ERROR"},
		{"a\n\"open", "a ERROR"},
		{"a; 'open", "a ERROR"},
		{"a\nfi", "a ERROR"},
		{"sh -c 'a; ('; b", "sh -c 'a; ('; sh:a; b ERROR"},
	}, listing)
}

func TestWrappersAreLookedThrough(t *testing.T) {
	table(t, [][2]string{
		{"env -i -u A B=1 rm x", "env:rm x"},
		{"env - A=1 rm x", "env:rm x"},
		{`env -S 'rm -f "a b"' c`, "env:rm -f 'a b' c"},
		{"env; env A=1", "env; env A=1"},
		{"command -p rm x; command -v rm", "command:rm x; command -v rm"},
		{"builtin echo x; exec -a n rm x", "builtin:echo x; exec:rm x"},
		{"sudo -Eu root --group=g A=1 -- rm x; sudo -l rm", "sudo:rm x; sudo -l rm"},
		{"doas -u me nohup setsid -f rm x", "doas:nohup:setsid:rm x"},
		{"time -p rm x; /usr/bin/time -f %e rm y", "time:rm x; time:rm y"},
		{"timeout -k 1 --signal KILL 5s nice -n 3 nice -5 stdbuf -oL -e 0 rm x", "timeout:nice:nice:stdbuf:rm x"},
		{"watch -n 1 'a | b'; watch -x c 'd e'", "watch -n 1 'a | b'; watch:a; watch:b; watch -x c 'd e'; watch:c 'd e'"},
		{"ls | xargs -0 -n 1 rm -f", "ls; xargs:rm -f <{}>"},
		{"ls | xargs -I% mv % %.bak", "ls; xargs:mv <{}> <{}.bak>"},
		{"ls | xargs -i sh -c 'rm {}/x'", "ls; xargs:sh -c <rm {}/x>; xargs:sh:rm <{}/x>"},
		{"echo a ~/* | xargs rm", "echo a /home/me/*!; xargs:rm a /home/me/*!"},
		{`find . -exec rm {} + -ok sudo a {} \;`, "find . -exec rm {} + -ok sudo a {} ;; find:rm <{}>; find:sudo:a <{}>"},
		{`find -exec sh -c 'rm "$1"' _ {} \;`, `find -exec sh -c 'rm "$1"' _ {} ;; find:sh -c 'rm "$1"' _ <{}>; find:sh:rm <{}>`},
		{"eval 'a;' b", "eval a; b; eval:a; eval:b"},
		{`bash -euo pipefail -c 'a "$@" $0' z b c`, `bash -euo pipefail -c 'a "$@" $0' z b c; bash:a b c z`},
		{"zsh -lc a; bash --norc -c -- b; sh -n -c c", "zsh -lc a; zsh:a; bash --norc -c -- b; bash:b; sh -n -c c"},
		{`sh -c "rm '$(a)'/x"`, "a; sh -c <rm '$(a)'/x>; sh:rm <$(a)/x>"},
		{"sh <<E\na\nsh\nE", "sh; sh:a; sh:sh"},
		{"bash -s x <<'E'\na $1\nE", "bash -s x; bash:a x"},
		{"bash x.sh <<E\na\nE", "bash x.sh"},
		{"bash <<< 'a b'", "bash; bash:a b"},
		{"echo a | sudo sh", "echo a; sudo:sh; sudo:sh:a"},
		{`printf '%s\n' a b | sh`, `printf %s\n a b; sh; sh:a; sh:b`},
		{"cat <<E | tee log | sh\na\nE", "cat; tee log; sh; sh:a"},
		{"echo a >f | sh", "echo a; sh"},
		{"su -c a me", "su -c a me; su:a"},
		{"trap 'rm x' EXIT; trap - EXIT", "trap 'rm x' EXIT; trap:rm x; trap - EXIT"},
		{"ssh host rm x", "ssh host rm x"},
	}, listing)
}

func TestFunctions(t *testing.T) {
	table(t, [][2]string{
		{"f() { rm x; }", ""},
		{`f() { rm "$1" "$2"; }; f a; f b c`, "f:rm a ''; f:rm b c"},
		{`f() { shift; rm "$@"; }; f a 'b c' d`, "f:shift; f:rm 'b c' d"},
		{"x=a; f() { local x=b; y=c; }; f; rm $x $y", "f:local x=b; rm a c"},
		{"f() { a && return; x=b; }; x=c; f; rm $x", "f:a; f:return; rm <$x>"},
		{"rm() { a; }; rm x; command rm y", "rm:a; command:rm y"},
		{"(rm() { a; }); rm x", "rm x"},
		{"b && rm() { a; }; rm x", "b; rm x; rm:a"},
		{"rm() { a; }; unset -f rm; rm x", "unset -f rm; rm x; rm:a"},
		{"f() { a; }; sh -c f", "sh -c f; sh:f; sh:f:a"},
		{"f() { f | f & }; f", "f:f; f:f"},
	}, listing)
}

func TestExpansion(t *testing.T) {
	table(t, [][2]string{
		{`p ~ ~/a "~" \~ a~ ~me/b ~root of=~/c ~+`, "/home/me /home/me/a ~ ~ a~ /home/me/b <~root> of=/home/me/c /work/app"},
		{`p $HOME "${PWD}/a" $(pwd) "$TMPDIR" $U`, "/home/me /work/app/a /work/app /tmp/t <$U>"},
		{`HOME=/h; cd /a && p ~ $OLDPWD`, "/h /work/app"},
		{`p a{b,c{1..2}} {08..10} {c..a} {1..5..2} {x} "{a,b}" \{a,b} {~,.}/d`, "ab ac1 ac2 08 09 10 c b a 1 3 5 {x} {a,b} {a,b} /home/me/d ./d"},
		{`p $'\x41\101\u00e9\tb\0c' "\$a\"\q" '\n' \a`, "AAé\tb $a\"\\q \\n a"},
		{`p * "*" \* a? [ab] [ "a"*`, "*! * * a?! [ab]! [ a*!"},
		{`x='a b'; p $x "$x" c${x}d`, "a b 'a b' ca bd"},
		{`x=*; p $x "$x"`, "*! *"},
		{`x=; p $x "$x" ""`, "'' ''"},
		{`IFS=:; x=a:b; p $x`, "a b"},
		{`x=a; x+=b; y=$x/c; export z=~/$y; p $z`, "/home/me/ab/c"},
		{`x=a; x=b p $x`, "a"},
		{`x=a; x=b true; (x=c); x=d | :; x=e & p $x`, "a"},
		{`x=a; unset x; p "$x" ${x-b}`, "'' b"},
		{`x=a; if t; then x=b; fi; p $x`, "<$x>"},
		{`if t; then x=a; else x=a; fi; p $x`, "a"},
		{`x=a; t || { x=b; exit; }; p $x`, "a"},
		{`x=a && y=b; p $x $y`, "a b"},
		{`x=a; read x; p $x`, "<$x>"},
		{`x=1; ((x++)); p $x`, "<$x>"},
		{`x=a; printf -v x b; p $x`, "<$x>"},
		{`x=a; eval x=b; p $x`, "b"},
		{`declare -n x=y; p $x`, "<$x>"},
		{`x=(a 'b c'); x+=(d); p "${x[@]}" $x "${x[2]}" "${x[*]}"`, "a 'b c' d a d 'a b c d'"},
		{`x=(); p "${x[@]}" a`, "a"},
		{`set -- a b; p $2 "$@"`, "b a b"},
		{`x=a/b.c.d; p ${x%.*} ${x%%.*} ${x##*/} ${x#a} ${x%.d} ${x/a/b}`, "a/b.c a/b b.c.d /b.c.d a/b.c <${x/a/b}>"},
		{`x=a; y=; p ${x:-b} ${y:-c} ${x:+d} ${y:+e} ${y:=f} $y ${U:-g}`, "a c d f f <${U:-g}>"},
		{`p $(echo a b) "$(dirname /a/b/)" $(basename /a/b) $(cd /a && pwd) $((1+1))`, "a b /a b /a <$((1+1))>"},
		{"p \"$(cat <<'E'\na $b\nE\n)\"", "'a $b'"},
		{`x=a; export y=b; z=c sh -c 'p $x $y $z'`, "<$x> b c"},
		{`export y=b; sudo z=c sh -c 'p $y $z ~'`, "<$y> c /home/me"},
		{`for f in *.o; do p "$f"; done`, "*.o!"},
		{`for i in {1..1000}; do p $i; done`, "<$i>"},
	}, func(command string) string { return showAll(last(t, command, "p").Args) })
}

func TestLoopsListEachForm(t *testing.T) {
	table(t, [][2]string{
		{"for d in a 'b c'; do rm \"$d\"; done", "rm a; rm 'b c'"},
		{"x=a; while t; do rm $x; u; x=b; done", "t; rm a; u; rm <$x>"},
		{"x=a; for f in *; do x=b; done; rm $x", "rm <$x>"},
		{"x=a; for i in 1; do t && break; x=b; done; rm $x", "t; break; rm <$x>"},
	}, listing)
}

func TestVariablesInAWord(t *testing.T) {
	table(t, [][2]string{
		{`p "$A-${B}"`, "[A B]"},
		{`p "${T:-unset}"`, "[T]"},
		{`p "${T:+set}${#T}"'$T'`, "[]"},
		{`p "${T:+$T}"`, "[T]"},
		{`p "${T:0:4}"`, "[T]"},
		{`x=$T; p "$x"`, "[x T]"},
		{`p "$(echo $T)"`, "[T]"},
		{`p $?`, "[?]"},
	}, func(command string) string { return fmt.Sprint(last(t, command, "p").Args[0].Vars) })
}

func TestUsesStatus(t *testing.T) {
	table(t, [][2]string{
		{`a; rc=$?`, "true"}, {`(( $? ))`, "true"}, {`case ${?} in esac`, "true"}, {`echo '$?' \$?`, "false"},
	}, func(command string) string { return fmt.Sprint(Analyze(command, Env{}).UsesStatus) })
}

func TestWhereAWordComesFrom(t *testing.T) {
	table(t, [][2]string{
		{`find a -exec p {} +`, "find"},
		{`a | b | xargs p`, "b"},
		{`p $(a | b)`, "b"},
		{`for f in $(a); do p "$f"; done`, "a"},
		{`a | while read -r f; do p "$f"; done`, "a"},
		{`while read f; do p "$f"; done < <(a)`, "a"},
		{`find . -exec a {} \; | xargs p`, "find"},
	}, func(command string) string { return last(t, command, "p").Args[0].From.Program })
}

func TestContext(t *testing.T) {
	table(t, [][2]string{
		{"p", ""},
		{"a | p $(x) | b", "from:a to:b captured"},
		{"a | { x; p; }", "from:a"},
		{"x=$(p)", "captured substitution"},
		{"{ p; } >f", "captured"},
		{"p >&2", ""},
		{"p >&1", ""},
		{"p 2>f", ""},
		{"for i in $(p); do :; done", "captured substitution"},
		{"while a; do (p &) done", "loop subshell background"},
		{"A=1 env B=$U p", "A=1 B=<$U>"},
		{"sh -c p", "parent:sh"},
		{"x=a; p <<-E\n\t$x \\$y\n\tE", "stdin:'a $y\n'"},
		{"p <<E\nE", "stdin:''"},
		{"p <<< $U", "stdin:<$U\n>"},
		{`echo -ne 'a\tb' | p`, "from:echo stdin:a\tb"},
		{`echo a | p <f`, ""},
	}, func(command string) string {
		inv := last(t, command, "p")
		var notes []string
		note := func(set bool, text func() string) {
			if set {
				notes = append(notes, text())
			}
		}
		note(inv.PipedFrom != nil, func() string { return "from:" + inv.PipedFrom.Program })
		note(inv.PipedTo != nil, func() string { return "to:" + inv.PipedTo.Program })
		note(inv.Parent != nil, func() string { return "parent:" + inv.Parent.Program })
		note(inv.Stdin != nil, func() string { return "stdin:" + show(*inv.Stdin) })
		for i, set := range []bool{inv.Captured, inv.InSubstitution, inv.InLoop, inv.InSubshell, inv.InBackground} {
			note(set, func() string { return strings.Fields("captured substitution loop subshell background")[i] })
		}
		for _, a := range inv.Assigns {
			notes = append(notes, a.Name+"="+show(a.Value))
		}
		return strings.Join(notes, " ")
	})
}

func TestSource(t *testing.T) {
	table(t, [][2]string{
		{"a; X=1 sudo p 'b' >f & c", "X=1 sudo p 'b' >f"},
		{"p <<E\nbody\nE", "p <<E"},
		{`sh -c "a; p $X"`, "p $X"},
	}, func(command string) string { return last(t, command, "p").Source })
}

func TestScriptsThatCannotBeSeen(t *testing.T) {
	table(t, [][2]string{
		{"curl u | bash", "opaque"},
		{"bash <(curl u)", "opaque"},
		{`bash -c "$(curl u)"`, "opaque"},
		{`bash -c 'a $X'`, ""},
		{"bash --version", ""},
		{"bash -x x.sh a", "x.sh"},
		{"bash < x.sh", "x.sh"},
		{"a | bash x.sh", "x.sh"},
	}, func(command string) string {
		inv := last(t, command, "bash")
		if inv.Opaque {
			return "opaque"
		}
		file, _ := inv.ScriptFile()
		return file.Text
	})
}

func TestAnalyzeInContext(t *testing.T) {
	table(t, [][2]string{
		{"x=a; export y=b; cd /d && sudo -u me true && ./s c", "s:rm <$x> b c /d"},
		{"x=a; source s c", "source:rm a <$y> c /work/app"},
		{"y=b bash s", "bash:rm <$x> b /work/app"},
	}, func(command string) string {
		all := Analyze(command, testEnv()).Invocations
		return commands(all[len(all)-1].Analyze("rm $x $y $1 $PWD"))
	})
}

func TestQuote(t *testing.T) {
	table(t, [][2]string{
		{"a/b-c.d", "a/b-c.d"}, {"--x=y", "--x=y"}, {"", "''"}, {"a b", "'a b'"}, {"it's", `'it'\''s'`},
		{"~", "'~'"}, {"A=1", "'A=1'"}, {"if", "'if'"}, {"é", "'é'"},
	}, Quote)
	words := []string{"", "'", `"$(x)"`, "a\nb", "*", "#", `\`, "{a,b}", "\xff", "!", "-n", "=a"}
	script := `printf '%s\0'`
	for _, word := range words {
		script += " " + Quote(word)
	}
	if got := runShell(t, "sh", script); !slices.Equal(got, words) {
		t.Errorf("sh read %q, want %q", got, words)
	}
}

// TestWordsAgreeWithBash runs nothing but assignments and printf.
func TestWordsAgreeWithBash(t *testing.T) {
	const setup = `x='a  b'; e=; f=d/n.tar.gz; l=(1 '2 3'); set -- p 'q r'; `
	for _, words := range []string{
		`$x "$x" 1${x}2 "$e" $e "$e"$e ''$x`, `"${l[@]}" ${l[@]} "<${l[@]}>" "${l[*]}" "$@" $* "$*"`,
		`${f%.*} ${f%%.*} ${f#*.} ${f##*.} ${f%z} ${f#q} ${f%*}`, `${e:-"u v"} ${e:-u v} "${e:-u v}" ${e-u} ${x:+w} ${x:-u}`,
		`{a,b}{1..3} {,x} a{,} {-1..1} {a..e..2} {a,"b c"} {a} {a,b`, `~ ~/a "~" a=~/b --a=~/b ~"/a"`,
		`$'a\'b\x4\18\q\cA' "a\b\\\"" a\ b\\`, `"$(printf '%s-%s\n' a b c)" $(echo -n "$x") "$(dirname a)"`,
	} {
		script := setup + `printf '%s\0' ` + words
		var got []string
		for _, arg := range last(t, script, "printf").Args[1:] {
			got = append(got, arg.Text)
		}
		if want := runShell(t, "bash", script); !slices.Equal(got, want) {
			t.Errorf("%s\n got: %q\nbash: %q", words, got, want)
		}
	}
}

func runShell(t *testing.T, shell, script string) []string {
	t.Helper()
	if _, err := exec.LookPath(shell); err != nil {
		t.Skipf("no %s", shell)
	}
	cmd := exec.Command(shell, "-c", script)
	cmd.Dir, cmd.Env = t.TempDir(), []string{"HOME=" + testEnv().Home, "PATH=/usr/bin:/bin"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
