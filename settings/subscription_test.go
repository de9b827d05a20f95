package settings

import "testing"

func TestWhatASourceIs(t *testing.T) {
	for want, all := range map[string][]Subscription{
		"folder": {{Source: "team"}, {Source: "~/a b"}, {Source: "./-x"}, {Source: "/a/b:c"}},
		"git": {
			{Source: "https://example.com/a"}, {Source: "git@example.com:a/b"}, {Source: "ssh://git@[::1]:22/a"},
			{Source: "/srv/a.git/"}, {Source: "team", Ref: "release/v1.0+x"},
		},
		"refused": {
			{}, {Source: "--upload-pack=x"}, {Source: "ssh://-oX/a"}, {Source: "git@-oX:a"}, {Source: "ext::true"},
			{Source: "https://me:secret@example.com/a"}, {Source: "a\nb"},
			{Source: "a", Ref: "-x"}, {Source: "a", Ref: "a:b"}, {Source: "a", Ref: "+a"}, {Source: "a", Ref: "v*"},
		},
	} {
		for _, s := range all {
			got := "folder"
			if s.Check() != nil {
				got = "refused"
			} else if s.IsGit() {
				got = "git"
			}
			if got != want {
				t.Errorf("%+v is %s, want %s", s, got, want)
			}
		}
	}
}
