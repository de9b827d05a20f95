package secret

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// Kind is how secret a file is. A greater one is worse to lose.
type Kind int

// The kinds of file.
const (
	None Kind = iota
	// File holds passwords or tokens.
	File
	// Key is a private key of the user or of the machine.
	Key
)

// The tables below are lists of path.Match patterns, separated by white space.
const (
	homeKeys = `.gnupg/private-keys-v1.d/* .gnupg/secring.gpg Library/Keychains/* Library/Keychains/*/*
		.local/share/keyrings/* .config/sops/age/keys.txt`
	homeFiles = `.aws/credentials .aws/sso/cache/* .aws/cli/cache/* .netrc _netrc .npmrc .pypirc .pgpass .my.cnf
		.git-credentials .config/git/credentials .kube/config .docker/config.json .config/containers/auth.json
		.config/gh/hosts.yml .config/hub .config/glab-cli/config.yml .vault-token .s3cfg .boto
		.config/gcloud/*credentials* .config/gcloud/access_tokens.db .config/gcloud/legacy_credentials/*/*
		.azure/*[Tt]oken* .cargo/credentials* .gem/credentials .terraform.d/credentials.tfrc.json .terraformrc
		.config/rclone/rclone.conf .config/doctl/config.yaml .cache/huggingface/token .huggingface/token
		.kaggle/kaggle.json .composer/auth.json .config/composer/auth.json .oci/*.pem .pulumi/credentials.json
		.claude/.credentials.json .codex/auth.json .pi/agent/auth.json .omp/agent/auth.json .omp/agent/agent.db
		.local/share/opencode/auth.json .local/share/opencode/mcp-auth.json .gemini/oauth_creds.json`
	homeKeyFolders = `.ssh .gnupg .gnupg/private-keys-v1.d Library/Keychains .local/share/keyrings .config/sops/age`
	homeFolders    = `.aws .aws/sso .aws/sso/cache .kube .docker .azure .oci .password-store .config/gh .config/gcloud`

	systemKeys = `/etc/ssh/ssh_host_*_key /etc/ssl/private/* /etc/letsencrypt/*/*/privkey*.pem
		/Library/Keychains/*`
	systemFiles = `/etc/shadow /etc/shadow- /etc/gshadow /etc/master.passwd /proc/*/environ /run/secrets/*
		/var/run/secrets/*/*/token`
	systemKeyFolders = `/etc/ssh /etc/ssl/private /Library/Keychains`

	// sshPublic is what ~/.ssh holds besides keys.
	sshPublic = `*.pub config config.* *.conf known_hosts* authorized_keys* authorized_principals
		allowed_signers rc environment *.sock *.md`
	// secretNames are secret wherever they lie, except among a project's fixtures.
	secretNames = `.env .env.* .env-* *.env .dev.vars .netrc .pgpass .git-credentials .credentials.json
		credentials.json service[_\-]account*.json *[_\-]service[_\-]account*.json serviceaccount*.json
		*-adminsdk-*.json client_secret*.json secrets.yml secrets.yaml secrets.json secrets.toml id_rsa id_dsa
		id_ecdsa id_ed25519 master.key server.key tls.key private*.key *[_.\-]key.pem key.pem priv*.pem`
	placeholders = `example sample template tmpl tpl dist default schema dummy fake mock public .pub .md .ts .js
		.py .j2 .enc .gpg`
	fixtures = `test tests testing testdata fixtures __fixtures__ __tests__ examples node_modules site-packages`
)

// Classify tells from its name alone what the file at an absolute, clean path holds.
func Classify(home, file string) Kind {
	if rest, ok := inHome(home, file); ok {
		switch {
		case strings.HasPrefix(strings.ToLower(rest), ".ssh/"):
			if matches(sshPublic, path.Base(rest)) || strings.HasPrefix(rest, ".ssh/config.d/") {
				return None
			}
			return Key
		case matches(homeKeys, rest):
			return Key
		case matches(homeFiles, rest):
			return File
		}
	}
	dir, name := path.Split(strings.ToLower(file))
	switch {
	case matches(systemKeys, file):
		return Key
	case matches(systemFiles, file):
		return File
	case !matches(secretNames, name) || mentions(name+"/", placeholders):
		return None
	}
	// A fixture lies in a folder for tests, or one level below. A folder of that name that is further up, or
	// directly in the home, may be where the user keeps projects.
	dir = strings.TrimPrefix(dir, strings.ToLower(home))
	for range 2 {
		dir = path.Clean(dir)
		if list.Has(fixtures, path.Base(dir)) && path.Dir(dir) != "/" {
			return None
		}
		dir = path.Dir(dir)
	}
	return File
}

// Holds tells what a folder holds, if its purpose is to keep secrets.
func Holds(home, dir string) Kind {
	rest, _ := inHome(home, dir)
	switch {
	case list.Has(homeKeyFolders, rest) || list.Has(systemKeyFolders, dir):
		return Key
	case list.Has(homeFolders, rest):
		return File
	}
	return None
}

// IsSurelyKey reports whether a file or folder of the kind [Key] is known to hold a key. Any file in
// ~/.ssh has that kind, though it may be a note or a socket.
func IsSurelyKey(home, file string, disk Disk) bool {
	rest, _ := inHome(home, file)
	if !strings.HasPrefix(rest, ".ssh/") || matches("id_* *_rsa *_ed25519 *_ecdsa *.pem", path.Base(rest)) {
		return true
	}
	text, _ := disk.Text(file)
	return strings.Contains(text, "PRIVATE KEY")
}

// personal reports whether a secret file belongs to the user or the machine,
// and not to a project, whose files may be copied freely.
func personal(home, file string) bool {
	rest, _ := inHome(home, file)
	return matches(homeFiles, rest) || matches(systemFiles, file)
}

// inHome returns the path of file within the user's home, or within another's.
func inHome(home, file string) (string, bool) {
	if rest, ok := strings.CutPrefix(file, home+"/"); ok && home != "" {
		return rest, true
	}
	for _, homes := range [...]string{"/home/", "/Users/"} {
		if rest, ok := strings.CutPrefix(file, homes); ok {
			_, rest, ok = strings.Cut(rest, "/")
			return rest, ok
		}
	}
	if rest, ok := strings.CutPrefix(file, "/root/"); ok {
		return rest, true
	}
	return "", false
}

func matches(table, name string) bool {
	name = strings.ToLower(name) // a Mac ignores case
	return name != "" && list.Any(table, func(pattern string) bool {
		pattern = strings.ToLower(pattern)
		if pattern[0] != '*' && pattern[0] != name[0] {
			return false
		}
		if last := pattern[len(pattern)-1]; last != '*' && last != ']' && last != name[len(name)-1] {
			return false
		}
		ok, _ := path.Match(pattern, name)
		return ok
	})
}

// mentions reports whether text holds an entry. One that starts with a dot is
// an extension, and counts only before a slash.
func mentions(text, table string) bool {
	return list.Any(table, func(entry string) bool {
		if entry[0] == '.' {
			entry += "/"
		}
		return strings.Contains(text, entry)
	})
}
