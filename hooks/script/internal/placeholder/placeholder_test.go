package placeholder

import (
	"os"
	"os/exec"
	"testing"
)

func TestAValueArrivesAsText(t *testing.T) {
	lines := []string{
		`printf '[%s]' ${ROOT}/x`,
		`printf '[%s]' $ROOT/x`,
		`printf '[%s]' "${ROOT}/x"`,
		`printf '[%s]' "${ROOT}"/x`,
		`printf '[%s]' '${ROOT}/x'`,
		`printf '[%s]' "${UNSET:-${ROOT}}/x"`,
		`printf '[%s]' "$(printf %s ${ROOT})/x"`,
		"printf '[%s]' \"`printf %s '${ROOT}'`/x\"",
		`A=${ROOT}/x; printf '[%s]' "$A"`,
		`sh -c 'printf "[%s]" ${ROOT}/x'`,
		`env A=1 /bin/sh -ec "printf '[%s]' '${ROOT}/x'"`,
		`sh -c "printf \"[%s]\" \"${ROOT}/x\""`,
		`sh -c 'printf "[%s]" "$0"' '${ROOT}/x'`,
		`eval "printf '[%s]'" ${ROOT}/x`,
		"tr -d '\\n' <<END\n[${ROOT}/x]\nEND\n",
		"tr -d '\\n' <<'END'\n[${ROOT}/x]\nEND\n",
	}
	values := []string{"/plain", "/a  b", "/it's", `/"q"`, "/$HOME", "/$(echo x)`echo y`;echo z", `/*\`, "/${ROOT}"}
	for _, value := range values {
		for _, line := range lines {
			cmd := exec.Command("/bin/sh", "-c", Values{"ROOT": value}.InShell(line))
			cmd.Env = []string{"ROOT=" + value, "PATH=" + os.Getenv("PATH")}
			got, err := cmd.CombinedOutput()
			if want := "[" + value + "/x]"; err != nil || string(got) != want {
				t.Errorf("%s became %s, which printed %s (%v); want %s", line, cmd.Args[2], got, err, want)
			}
		}
	}
}
