package remote

import (
	"slices"

	"github.com/hookharness/harness/hooks/shell"
)

const (
	shutsDown       = "shut down or restart the machine"
	changesAccounts = "change or remove an account"
	opensFirewall   = "drop the firewall's rules, or lock you out"
	lowersDefences  = "turn off a security feature of the system"
)

var systems = []tool{
	{programs: "shutdown reboot halt poweroff", harmless: "-c|-k|--show", shapes: []shape{{system, "", shutsDown}}},
	{programs: "init telinit", shapes: []shape{{system, "0|1|6", shutsDown}}},
	{programs: "systemctl", harmless: "-h|--user", shapes: []shape{
		{system, "poweroff|reboot|halt|kexec|suspend|hibernate|rescue|emergency|isolate", shutsDown},
		{system, "stop|disable|mask|kill", "stop a system service"},
	}},
	{programs: "launchctl", shapes: []shape{
		{system, "reboot", shutsDown},
		{system, "bootout system*", "stop a system service"},
	}},
	{programs: "crontab", valued: "-u", harmless: "-l|-T|-n|-V", preview: "crontab -l", shapes: []shape{
		{system, "-r", "delete all of the user's cron jobs"},
		{system, "*", "replace all of the user's cron jobs"},
	}},
	{programs: "userdel deluser groupdel delgroup usermod gpasswd", harmless: "-h", shapes: []shape{
		{system, "*", changesAccounts},
	}},
	{programs: "passwd chpasswd", harmless: "-h|-S|--status", shapes: []shape{{system, "", changesAccounts}}},
	{programs: "dscl sysadminctl", shapes: []shape{{system, "-delete*|-passwd", changesAccounts}}},
	{programs: "iptables ip6tables", shapes: []shape{
		{system, "-F|--flush|-X|--delete-chain|-P|--policy", opensFirewall},
	}},
	{programs: "nft", shapes: []shape{{system, "flush*", opensFirewall}, {system, "delete table", opensFirewall}}},
	{programs: "ufw", shapes: []shape{{system, "disable|reset", opensFirewall}}},
	{programs: "pfctl", shapes: []shape{{system, "-d|-F", opensFirewall}}},
	{programs: "setenforce csrutil", shapes: []shape{{system, "0|permissive|Permissive|disable", lowersDefences}}},
	{programs: "spctl", shapes: []shape{{system, "--master-disable|--global-disable", lowersDefences}}},
	{programs: "security", harmless: "-h", shapes: []shape{
		{system, "delete-*", "delete a keychain, or what it holds"},
	}},
	{programs: "killall5", shapes: []shape{{system, "", killsAll}}},
}

const killsAll = "kill every process that it is allowed to"

// checkKill checks commands that end too many processes. No row can describe kill: as its first argument -1 is
// a signal, and after that it means every process.
func (c call) checkKill() finding {
	if which := killsBroadly(c.Invocation); which != "" {
		return finding{rule: system, does: "kill " + which}
	}
	if c.program != "kill" || len(c.args) < 2 || c.args[0].Is("-0", "-l", "-L") {
		return finding{}
	}
	killsEvery := slices.ContainsFunc(c.args[1:], func(w shell.Word) bool { return w.Is("-1") })
	if killsEvery || c.args[len(c.args)-1].Is("1") {
		return finding{rule: system, does: killsAll}
	}
	return finding{}
}
