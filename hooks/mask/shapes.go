package mask

import "strings"

// tokenPrefixes begin the tokens of well-known services; eyJ begins a JWT.
var tokenPrefixes = [...]string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glptt-",
	"sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "gsk_", "xai-", "hf_",
	"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-", "AKIA", "ASIA", "AIza", "ya29.", "GOCSPX-",
	"npm_", "pypi-", "dckr_pat_", "dop_v1_", "shpat_", "hvs.", "SG.", "AGE-SECRET-KEY-", "eyJ",
}

// minToken is the least number of characters after a token's prefix.
const minToken = 16

// token finds a known token in a word. It runs to the word's end.
func (s *scanner) token(word span) span {
	for at := word.start; at < min(word.end-minToken, word.start+s.reach); at++ {
		if at > word.start && isAlnum(s.text[at-1]) {
			continue
		}
		for _, p := range &tokenPrefixes {
			if p[0] != s.text[at] {
				continue
			}
			if rest, ok := strings.CutPrefix(s.text[at:word.end], p); ok && looksRandom(rest) {
				return span{at, at + len(strings.TrimRight(s.text[at:word.end], "."))}
			}
		}
	}
	return span{}
}

// looksRandom tells a token's body from words such as those of npm_config_registry.
func looksRandom(body string) bool {
	run, longest, upper, lower, digit := 0, 0, false, false, false
	for _, c := range []byte(body[:min(len(body), 64)]) {
		if isAlnum(c) {
			run++
		} else {
			run = 0
		}
		longest = max(longest, run)
		upper = upper || isUpper(c)
		lower = lower || isLower(c)
		digit = digit || isDigit(c)
	}
	mixesCases := upper && lower
	isMixed := digit && (longest >= 10 || mixesCases)
	return len(body) >= minToken && (longest >= minToken || isMixed)
}

// privateKey finds a PEM or PGP block, which may lack its end.
func (s *scanner) privateKey(word span) span {
	const begin, end, dashes = "-----BEGIN", "-----END", "-----"
	if !strings.HasSuffix(s.slice(word), begin) {
		return span{}
	}
	label, _, _ := strings.Cut(s.text[word.end:min(word.end+64, len(s.text))], dashes)
	if !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	_, rest, _ := strings.Cut(s.text[word.end:], end)
	_, rest, _ = strings.Cut(rest, dashes)
	return span{word.end - len(begin), len(s.text) - len(rest)}
}

// urlPassword finds the password after a URL's scheme, or a user so long as to be a token.
func (s *scanner) urlPassword(scheme span) span {
	if !strings.HasPrefix(s.text[scheme.end:], "://") {
		return span{}
	}
	start := scheme.end + len("://")
	authority := s.text[start:s.until(start, "/ \t\r\n\"'`")]
	user := authority[:max(0, strings.LastIndexByte(authority, '@'))]
	name, _, hasPassword := strings.Cut(user, ":")
	switch {
	case len(name) >= 20:
		return span{start, start + len(user)}
	case hasPassword:
		return s.literal(span{start + len(name) + 1, start + len(user)})
	}
	return span{}
}
