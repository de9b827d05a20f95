package mask

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

const body = "a1B2c3D4e5F6g7H8i9J0"

// In each sample, what lies between « and » is the secret.
var samples = []string{
	"echo «ghp_" + body + "».", "«sk-ant-api03-" + body + "» x", "id «AKIA" + "ABCDEFGHIJKLMNOP»", `a\n«glpat-` + body + "»",
	"«eyJ" + body + "." + body + "." + body + "»", "task-" + body, "npm_config_registry_for_all", "sk-learn-is-a-library",
	"API_KEY=«x» make", `export DB_PASSWORD="«a \" b»"; ls`, "PGPASSWORD='«$x y»' psql", "SECRET_KEY_BASE=«x»", "KEY=«x»",
	`{"apiKey": "«x»", "n": 1}`, `"{\"token\":\"«x»\"}"`, "password: «x»\nuser: me", `env["TOKEN"] = "«x»"`, `token := "«x»"`,
	"//r.example/:_authToken=«x»", "https://h.example/?access_token=«x»&page=2", "TOKEN= make", `grep "password=" f "g"`,
	"PWD=/a max_tokens=5 TOKEN_FILE=/t", "TOKEN=$OTHER", `TOKEN="$(cat t)"`, "PASS=«$ecret»", "token == x", "token.go:12", "token::new",
	"x --password «y» z", "x --api-key=«y»", "x --token '«a b»'", "x --password --verbose", "x --password-stdin y", "sort --key=2",
	"psql --no-password db", "mysql -p«x» db", "mysql -p db", "sshpass -p «x» ssh -p 22 h", "docker login -p «x»; mkdir -p d",
	"curl -u me:«x» h", "curl --user 'me:«a b»'", "docker run -u 1000:1000", "git push -u origin main", "aws configure set aws_secret_access_key «x»",
	`-H "Authorization: Bearer «x»" u`, "authorization: «x y»\nz", "-H 'X-Api-Key: «x»'", "Cookie: «a=1; b=2»", `"Authorization: Bearer $T"`,
	"Bearer «" + body + "»", "Bearer of news", "postgres://me:«p@ss»@h/db", "https://«" + body + "»@h/r", "ssh://git@h:22/r", "http://h:80/a@b",
	"a «-----BEGIN RSA PRIVATE" + " KEY-----\nxx\n-----END RSA PRIVATE KEY-----» b", "«-----BEGIN PRIVATE" + " KEY-----\nxx»",
	"-----BEGIN PUBLIC KEY-----\nxx", "fix the token parser",
}

func TestText(t *testing.T) {
	for _, sample := range samples {
		before, rest, hasSecret := strings.Cut(sample, "«")
		secret, after, _ := strings.Cut(rest, "»")
		want := sample
		if hasSecret {
			want = before + Mark + after
		}
		if got := Text(before + secret + after); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCutIsAPrefixOfText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text string
		for range 4 {
			sample := strings.NewReplacer("«", "", "»", "").Replace(samples[random.IntN(len(samples))])
			text += sample[:random.IntN(len(sample)+1)] + []string{"", " ", "é", `\`}[random.IntN(4)]
		}
		limit, whole := 1+random.IntN(40), []rune(Text(text))
		if got, want := Cut(text, limit), string(whole[:min(limit, len(whole))]); got != want {
			t.Fatalf("Cut(%q, %d) = %q, want %q", text, limit, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	got, err := JSON([]byte(`{"z": "a>b TOKEN=x", "password": 12, "secret": {"a": ["x", true]},
		"argv": ["--token", "x", "y"], "n": 12345678901234567890, "key": null, "ghp_`+body+`": "`+body+body+`"}`), 20)
	want := `{"z":"a>b TOKEN=***","password":"***","secret":{"a":["***",true]},` +
		`"argv":["--token","***","y"],"n":12345678901234567890,"key":null,"***":"` + body + `"}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := JSON([]byte(`{"a":`), 0); err == nil {
		t.Error("broken JSON passed")
	}
}

func TestJSONStaysValidWhenValuesAreDropped(t *testing.T) {
	long := "[" + strings.Repeat(`{"a":[1]},`, 5000) + "0]"
	if got, err := JSON([]byte(long), 10); err != nil || !json.Valid(got) || len(got) > len(long)/10 {
		t.Errorf("%d bytes, %v", len(got), err)
	}
	if got, _ := JSON([]byte(long), 0); string(got) != long {
		t.Error("values were dropped without a limit")
	}
}

func BenchmarkText(b *testing.B) {
	for _, unit := range []string{"some words, ", "sk-", "a://", "token=$(", "authorization:$(", "-u a:", "-----BEGIN "} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			for b.Loop() {
				Text(text)
			}
		})
	}
}
