package secret

import (
	"slices"
	"testing"
)

// fetcherCase is a command that prints a secret, and a harmless one like it.
type fetcherCase struct{ stop, lookalike string }

var fetcherCases = []fetcherCase{
	{"gh auth token", "gh auth token --help"},
	{"gh auth status --show-token", "gh auth status"},
	{"glab auth status -t", "glab auth status"},
	{"glab variable export", "glab variable list"},
	{"gh config get -h github.com oauth_token", "gh config get editor"},
	{"railway variables", "railway variables --set A=1"},
	{"infisical export", "infisical run -- npm test"},
	{"az acr credential show -n shop", "az acr show -n shop"},
	{"az storage account show-connection-string -n shop", "az storage account show -n shop"},
	{"aws codeartifact get-authorization-token --domain shop", "aws codeartifact list-domains"},
	{"terraform output -raw db_password", "terraform output -raw db_host"},
	{"chamber export shop", "chamber list shop"},
	{"convex env list", "convex env get SITE_NAME"},
	{"dotenv list", "dotenv run make"},
	{"git config --get github.token", "git config --get user.name"},
	{"acme projects api-keys", "acme projects api-keys list"},
	{"bws secret list", "bws project list"},
	{"acme db tokens create shop", "acme db tokens list"},
	{"acme connection-string", "npm run env:show"},
	{"acme secrets download", "acme secrets list"},
	{"acme env:get STRIPE_KEY", "acme env:get NODE_ENV"},
	{"acme vars list --plain", "acme vars list"},
	{"acme auth token", "acme auth token revoke"},
	{"acme iam print-access-token", "acme clusters get-credentials"},
	{"pulumi config --show-secrets", "conda env export"},
	{"git credential fill", "git credential reject"},
	{"gcloud auth print-access-token", "gcloud auth list"},
	{"gcloud secrets versions access latest --secret db", "gcloud secrets versions access 1 --secret db --out-file=db"},
	{"aws secretsmanager get-secret-value --secret-id db", "aws secretsmanager describe-secret --secret-id db"},
	{"aws ssm get-parameter --name /db --with-decryption", "aws ssm get-parameter --name /db"},
	{"aws configure get aws_secret_access_key", "aws configure get region"},
	{"aws configure export-credentials", "aws configure list-profiles"},
	{"aws sts assume-role --role-arn $ROLE --role-session-name ci", "aws sts get-caller-identity"},
	{"aws iam create-access-key --user-name ci", "aws iam list-access-keys --user-name ci"},
	{"aws ecr get-login-password", "aws ecr get-login-password | docker login --password-stdin r.example"},
	{"az account get-access-token", "az account show"},
	{"az keyvault secret show --vault-name shop -n db", "az keyvault secret list --vault-name shop"},
	{"az storage account keys list -n shop", "az storage account list"},
	{"kubectl get secret db -o yaml", "kubectl get secret db"},
	{"kubectl config view --raw", "kubectl config view"},
	{"kubectl create token ci", "kubectl create serviceaccount ci"},
	{"oc whoami -t", "oc whoami"},
	{"vault kv get secret/db", "vault kv list secret"},
	{"vault read database/creds/app", "vault read sys/health"},
	{"vault print token", "vault status"},
	{"op read op://shop/db/password", "op read op://shop/db/password --out-file db"},
	{"op item get db --reveal", "op item get db"},
	{"bw get password db", "bw get username db"},
	{"pass show shop/db", "pass show -c shop/db"},
	{"gopass show shop/db", "gopass show --clip shop/db"},
	{"secret-tool lookup service db", "secret-tool clear service db"},
	{"security find-internet-password -s example.com -w", "security find-internet-password -s example.com"},
	{"security dump-keychain -d", "security dump-keychain"},
	{"sops -d values.enc.yaml", "sops -d -i values.enc.yaml"},
	{"ansible-vault view vault.yml", "ansible-vault encrypt vault.yml"},
	{"doppler secrets", "doppler secrets --only-names"},
	{"heroku config -a shop", "heroku ps -a shop"},
	{"fly auth token", "fly auth whoami"},
	{"flyctl auth token", "flyctl auth whoami"},
	{"npm config get //npm.example.com/:_authToken", "npm config get registry"},
	{"gpg --armor --export-secret-keys ada", "gpg --armor --export ada"},
	{"gpg2 --export-secret-subkeys ada", "gpg2 --list-secret-keys"},
}

func TestFetchers(t *testing.T) {
	for _, c := range fetcherCases {
		if check(c.stop) == "" {
			t.Errorf("%s: got a pass", c.stop)
		}
		if got := check(c.lookalike); got != "" {
			t.Errorf("%s: got %q, want a pass", c.lookalike, got)
		}
	}
}

// TestEveryFetcherHasACase switches each row off in turn, and expects a case to notice.
func TestEveryFetcherHasACase(t *testing.T) {
	stopped := slices.DeleteFunc(slices.Clone(fetcherCases), func(c fetcherCase) bool { return check(c.stop) == "" })
	for i, row := range fetchers {
		fetchers[i] = fetcher{}
		noticed := slices.ContainsFunc(stopped, func(c fetcherCase) bool { return check(c.stop) == "" })
		fetchers[i] = row
		if !noticed {
			t.Errorf("no case needs the fetcher %q of %q.\n"+
				"Add one to fetcherCases in hooks/internal/secret/fetchers_test.go.\n"+
				"If there is one, another row also matches it: delete one of the two.", row.words, row.program)
		}
	}
}
