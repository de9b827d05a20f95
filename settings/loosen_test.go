package settings

import "testing"

func TestOnlyKnownSettingsAreNoLoosening(t *testing.T) {
	const loosens, restricts, neither = "loosens", "restricts", "neither"
	for proposal, want := range map[string]string{
		`{"apiKeyHelper": "key.sh"}`:                            loosens,
		`{"env": {"ANTHROPIC_BASE_URL": "https://a.example"}}`:  loosens,
		`{"env": {"model": "x"}}`:                               loosens,
		`{"enabledPlugins": {"guard@acme": false}}`:             loosens,
		`{"statusLine": {"command": "line.sh"}}`:                loosens,
		`{"modelOverrides": {"a": "b"}}`:                        loosens,
		`{"keyOfNextYear": false}`:                              loosens,
		`{"sandbox": {"keyOfNextYear": false}}`:                 loosens,
		`{"sandbox": {"enabled": false}}`:                       loosens,
		`{"permissions": {"defaultMode": "acceptEdits"}}`:       loosens,
		`{"permissions": {"defaultMode": "plan"}}`:              restricts,
		`{"sandbox": {"enabled": true}}`:                        restricts,
		`{"sandbox": {"filesystem": {"denyRead": ["~/.ssh"]}}}`: restricts,
		`{"model": "opus"}`:                                     neither,
		`{"spinnerVerbs": {"verbs": ["Brewing"]}}`:              neither,
		`{"permissions": {"deny": ["WebFetch"]}}`:               neither, // a rule is no setting
	} {
		entries, err := ParseProposal("proposal", []byte(proposal))
		if err != nil {
			t.Fatal(err)
		}
		gotLoosens, gotRestricts := Loosens(entries[0]), Restricts(entries[0])
		if gotLoosens != (want == loosens) || gotRestricts != (want == restricts) {
			t.Errorf("%s: Loosens is %v and Restricts is %v; want %s", proposal, gotLoosens, gotRestricts, want)
		}
	}
}
