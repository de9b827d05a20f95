package code

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// summary gives "op text" for each action, with "?" for what is computed.
func summary(actions []Action) string {
	var lines []string
	for _, a := range actions {
		op := [...]string{"", "run", "rm", "rmtree", "write", "read", "cd", "sql", "eval"}[a.Op]
		lines = append(lines, strings.TrimSpace(op+" "+strings.ReplaceAll(a.Text, Computed, "?")))
	}
	return strings.Join(lines, " & ")
}

func TestScan(t *testing.T) {
	for language, cases := range map[Language][][2]string{
		Python: {
			{`import os; os.system("rm -rf /")`, "run rm -rf /"},
			{`print("os.system('rm -rf /')") # shutil.rmtree('/')`, ""},
			{"'''\nshutil.rmtree('/')\n'''", ""},
			{"!git clean -fd\nprint(a != b, f'{a!r}')\n%time f()", "run git clean -fd"},
			{"%%bash\nrm a", "run rm a"},
			{`os.chdir("a"); write("b", read("c"))`, "cd a & read c & write b"},
			{`platform.system(); items.remove("a")`, ""},
			{`subprocess.run(["rm", "-rf", "a b"], check=True)`, "run rm -rf 'a b'"},
			{`subprocess.run(["rm", "-r"] + [x], cwd="/srv")`, "run cd /srv || exit; rm -r ?"},
			{`import subprocess as sp; sp.call("git reset --hard".split())`, "run git reset --hard"},
			{`from os import system as s, remove; s("a"); remove("b")`, "run a & rm b"},
			{`__import__("os").system("a %s" % "b")`, "run a b"},
			{`d = "/srv"; os.system(f"rm -r {d}/{x}")`, "run rm -r /srv/?"},
			{`os.system("rm -r {}".format(Path.home()))`, "run rm -r ${HOME}"},
			{`shutil.rmtree(os.path.expanduser("~/a"), ignore_errors=True)`, "rmtree ~/a"},
			{`shutil.rmtree(Path.home() / "a" / "b")`, "rmtree ~/a/b"},
			{`shutil.rmtree(os.path.join(os.environ["HOME"], "a"))`, "rmtree ~/a"},
			{`shutil.rmtree(os.path.join("build", "/etc"))`, "rmtree /etc"},
			{`shutil.rmtree("a" if x else "/")`, "rmtree ?"},
			{"d = '/'\nif x:\n  d = 'build'\nshutil.rmtree(d)", "rmtree ?"},
			{"d = 'build'\ndef clean(d):\n  shutil.rmtree(d)", "rmtree ?"},
			{"for d in ['a', 'b']:\n  shutil.rmtree(d)", "rmtree a & rmtree b"},
			{"if os.path.exists('a'): shutil.rmtree('a')", "rmtree a"},
			{"d = tempfile.mkdtemp()\nshutil.rmtree(d)", ""},
			{"with tempfile.TemporaryDirectory() as d:\n  open(os.path.join(d, 'a'), 'w')", ""},
			{"d = tempfile.mkdtemp(); shutil.rmtree(d + '/../..')", "rmtree $(mktemp -d)/../.."},
			{`p = Path("a"); p.write_text(p.read_text()); p.unlink()`, "read a & write a & rm a"},
			{`open("a"); open("b", mode="a"); Path("c").open("w")`, "read a & write b & write c"},
			{`db.cursor().execute("DROP " "TABLE t")`, "sql DROP TABLE t"},
			{`exec(base64.b64decode(x).decode())`, "eval"},
			{`code = urlopen(u).read(); exec(code)`, "eval"},
			{`eval("1 + 1"); model.eval(); print(base64.b64decode(x))`, ""},
			{`print(dict(os.environ)); print("t:", os.getenv("T"))`, "run printenv & run printenv T"},
			{`print("T" in os.environ, len(os.environ["T"]), os.getenv("T") is None)`, ""},
			{`exec("shutil.rmtree('a')")`, "rmtree a"},
		},
		JavaScript: {
			{"await Bun.$`rm -r ${x}`; log(`rm a`)", "run rm -r ?"},
			{`require("child_process").execSync("rm -rf ~")`, "run rm -rf ~"},
			{`const c = require("node:child_process"); c.exec("a", () => {})`, "run a"},
			{`spawnSync("rm", ["-r", "a"], {stdio: "inherit"})`, "run rm -r a"},
			{"// execSync('a')\n/* fs.rmSync('b') */ x = /'/.test(`rmSync('c')`)", ""},
			{`x = /"/; fs.rmSync(os.homedir(), {recursive: true})`, "rmtree ~"},
			{`fs.rmSync("a", {force: true, recursive: false})`, "rm a"},
			{"await fs.promises.rm(`${process.env.HOME}/a`, { recursive: true })", "rmtree ~/a"},
			{`for (const d of ["a", "b"]) fs.rmSync(d, {recursive: true})`, "rmtree a & rmtree b"},
			{`const d = fs.mkdtempSync("x"); fs.rmSync(d, {recursive: true})`, ""},
			{`fs.writeFileSync(path.join("a", "/b"), fs.readFileSync("c"))`, "read c & write a/b"},
			{`console.log(process.env.A, !!process.env.B)`, "run printenv A"},
			{`eval(Buffer.from(x, "base64").toString())`, "eval"},
		},
		Perl: {
			{`system "rm", "-rf", "$ENV{HOME}/a" or die`, "run rm -rf ${HOME}/a"},
			{"my $d = '/srv'; print `rm -r $d`; qx{ls}", "run rm -r /srv & run ls"},
			{`s/system("a")/unlink 'b'/g; print if /system('c')/`, ""},
			{`use File::Path qw(remove_tree); remove_tree($ENV{HOME} . "/a", {verbose => 1})`, "rmtree ~/a"},
			{`unlink qw(a b); open(my $f, ">", "c"); open F, "<d"`, "rm a & rm b & write c & read d"},
		},
		Ruby: {
			{`require "fileutils"; FileUtils.rm_rf Dir.home`, "rmtree ~"},
			{`FileUtils.rm_rf(File.expand_path("~/a"), secure: true)`, "rmtree ~/a"},
			{`system("rm -r #{ENV['HOME']}"); %x(ls)`, "run rm -r ${HOME} & run ls"},
			{`puts 'system("a")' # File.delete("b")`, ""},
			{`Dir.mktmpdir { |d| FileUtils.rm_rf(d) }`, ""},
		},
		Awk: {
			{`{ system("rm -r " $1) }`, "run rm -r ?"},
			{`/system("a")/ { print "system(1)" }`, ""},
		},
	} {
		for _, c := range cases {
			if got := summary(Scan(language, c[0])); got != c[1] {
				t.Errorf("%s: %s\n got %q\nwant %q", language, c[0], got, c[1])
			}
		}
	}
}

func TestKnown(t *testing.T) {
	for code, want := range map[string]bool{`"a"`: true, `Path.home()`: true, `"a/" + x`: false, `"$dir/a"`: false} {
		if got := Scan(Python, "shutil.rmtree("+code+")"); len(got) != 1 || got[0].Known != want || got[0].By != "shutil.rmtree" {
			t.Errorf("%s: got %+v, want Known %v", code, got, want)
		}
	}
}

func TestAnyTextLeavesNoMarks(t *testing.T) {
	pieces := strings.Fields("( ) [ ] { } ' \" ` \\ / % + . , ; : = # $ ${ #{ f' s/ qx %x x system exec eval open for in of as from import def unlink rmtree os.system")
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{strings.Repeat("eval(", 50000), "x='ab';" + strings.Repeat("x=x+x;", 5000) + "system(x)", strings.Repeat("x = ", 50000)}
	for range 3000 {
		var text strings.Builder
		for range random.IntN(16) {
			text.WriteString(pieces[random.IntN(len(pieces))] + " "[:random.IntN(2)])
		}
		texts = append(texts, text.String())
	}
	for _, text := range texts {
		for _, language := range []Language{Python, JavaScript, Perl, Ruby, Awk} {
			for _, a := range Scan(language, text) {
				if strings.ContainsAny(a.Text, notKnown+home) {
					t.Errorf("%s: %q gives %q", language, text, a.Text)
				}
			}
		}
	}
}
