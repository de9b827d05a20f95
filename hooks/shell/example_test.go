package shell_test

import (
	"fmt"

	"github.com/hookharness/harness/hooks/shell"
)

func ExampleAnalyze() {
	env := shell.Env{Dir: "/home/ada/app", Home: "/home/ada"}
	script := shell.Analyze(`out=build; cd web && sudo rm -r "$out" "$CACHE"`, env)
	for _, inv := range script.Invocations {
		if inv.Program != "rm" {
			continue
		}
		fmt.Println("rm runs in", inv.Dir, "by way of", inv.Via)
		for _, arg := range inv.Args {
			fmt.Println(arg.Text, "known:", arg.Known)
		}
	}
	// Output:
	// rm runs in /home/ada/app/web by way of [sudo]
	// -r known: true
	// build known: true
	// $CACHE known: false
}

func ExampleInvocation_Effects() {
	env := shell.Env{Dir: "/home/ada/app", Home: "/home/ada"}
	script := shell.Analyze("echo done >> ~/log.txt; mv draft.md docs/guide.md", env)
	for _, inv := range script.Invocations {
		for _, effect := range inv.Effects() {
			path, _ := inv.Path(effect.Target)
			fmt.Println(effect.Op, path)
		}
	}
	// Output:
	// append /home/ada/log.txt
	// move /home/ada/app/draft.md
	// write /home/ada/app/docs/guide.md
}

func ExampleSyntax_Parse() {
	inv := shell.Analyze("git -C web commit -am 'Fix the build' --no-verify", shell.Env{}).Invocations[0]
	git, _ := inv.Git()
	opts := shell.Syntax{Short: "m:", Long: "message:"}.Parse(git.Args)
	message, _ := opts.Value("-m", "--message")
	fmt.Println(git.Subcommand, opts.Has("-n", "--no-verify"), message.Text)
	// Output: commit true Fix the build
}
