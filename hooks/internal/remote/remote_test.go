package remote

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
)

func verdicts(command string) (all []hooks.Verdict) {
	files := map[string]string{
		"drop.sql": "-- start over\nDROP SCHEMA public CASCADE;", "report.sql": "SELECT 'DROP TABLE x';",
		"wipe.sh": "cd /srv\nrm -rf data\n", "look.sh": "df -h\n",
	}
	read := func(w shell.Word) (string, bool) {
		text, ok := files[w.Text]
		return text, ok
	}
	for _, inv := range shell.Analyze(command, shell.Env{Dir: "/tmp/home/app", Home: "/tmp/home"}).Invocations {
		found := Check(inv, "/tmp/home", read)
		if len(found) == 0 {
			found = Guess(inv)
		}
		all = append(all, found...)
	}
	return all
}

func TestEachStopHasAHarmlessLookalike(t *testing.T) {
	for _, c := range []struct {
		rule       *hooks.Rule
		stop, pass string
	}{
		{merge, "gh -R o/r pr merge 1", "gh pr list --search merge"},
		{merge, "gh api -X PUT repos/o/r/pulls/1/merge", "gh api repos/o/r/pulls/1/merge"},
		{
			merge, "curl -X PUT https://api.github.com/repos/o/r/pulls/1/merge",
			"curl -d x https://api.github.com/repos/o/r/issues/1/comments",
		},
		{forgeRoutine, "gh api repos/o/r/issues -f title=x", "gh api repos/o/r/issues/1/comments -f body=x"},
		{forgeRoutine, "gh issue comment 1 --edit-last -b x", "gh issue comment 1 -b delete"},
		{forgeEdit, "gh label delete bug", "gh alias delete co"},
		{publish, "cargo +nightly publish", "cargo publish --dry-run"},
		{publish, "npm --unheard-of value publish", "npm view publish"},
		{publish, "./gradlew clean :lib:publish", "./gradlew publishToMavenLocal"},
		{publish, "python setup.py sdist upload", "python setup.py sdist"},
		{publish, "goreleaser", "goreleaser check"},
		{deploy, "make -j 4 clean deploy", "make -C deploy test"},
		{deploy, "make build-and-deploy", "make deploy-check"},
		{deploy, "yarn workspace web deploy", "yarn add deploy"},
		{deploy, "pnpm --filter web run deploy", "pnpm --filter web deploy out"},
		{deploy, "helm upgrade a b --version 1.2", "helm upgrade a b --dry-run"},
		{deploy, "kubectl apply -f x --dry-run=none", "kubectl apply -f x --dry-run=server"},
		{deploy, "vercel", "vercel --version"},
		{destroy, "kubectl $FLAGS delete ns a", "kubectl -n delete get pods"},
		{destroy, "kubectl --context prod delete ns a", "kubectl --context kind-ci delete ns a"},
		{destroy, "tofu apply -destroy", "tofu plan -destroy"},
		{destroy, "aws --no-cli-pager ec2 terminate-instances", "aws ec2 terminate-instances help"},
		{destroy, "aws s3 rb s3://b", "aws --endpoint-url http://localhost:4566 s3 rb s3://b"},
		{destroy, "gcloud beta sql instances delete a", "gcloud config configurations delete a"},
		{destroy, "curl -sXDELETE $API/users/1", "curl -X DELETE -H 'A: b' http://[::1]:80/users/1"},
		{destroy, "curl -X DELETE http://localhost@example.com/a", "curl -X DELETE localhost:$PORT/a"},
		{destroy, "rsync -a --delete-after a/ host:/srv", "rsync -a --delete host:/srv a/"},
		{elsewhere, "ssh -p 22 host -t sudo rm -rf /srv", "ssh host rm -rf /tmp/x"},
		{elsewhere, "ssh host rm -rf data", "ssh host 'cd /tmp/x && rm -rf data'"},
		{elsewhere, "ssh host rm -rf /tmp/../srv", "ssh host grep rm -rf"},
		{elsewhere, "ssh host 'bash -s' < wipe.sh", "ssh host 'bash -s' < look.sh"},
		{elsewhere, "ssh host <<E\nreboot\nE", "ssh host cat <<E\nreboot\nE"},
		{elsewhere, "ssh a ssh b ssh c ssh d ssh e ls", "ssh a ssh b ls"},
		{elsewhere, "docker exec -i db psql < drop.sql", "docker exec -i db psql < report.sql"},
		{elsewhere, "cat drop.sql | docker exec -i db psql", "cat drop.sql | docker exec -i db wc"},
		{elsewhere, "docker exec -i db psql <<< 'drop table a'", "docker exec db echo 'a; dropdb b'"},
		{elsewhere, "docker run -v pg:/data alpine rm -rf /data/x", "docker run alpine rm -rf /data/x"},
		{elsewhere, "kubectl exec p -c a -- sh -c 'git clean -fd'", "kubectl exec p -- git clean -nfd"},
		{wipe, "psql -f drop.sql", "psql -f report.sql"},
		{wipe, `psql -c '\i drop.sql'`, `psql -c '\dt'`},
		{wipe, `mysql -psecret -e "$(cat drop.sql)"`, "mysql -e 'SHOW TABLES' truncate"},
		{wipe, "psql -c begin -c 'delete from a' -c commit", "psql -c begin -c 'delete from a' -c rollback"},
		{wipe, "sqlite3 a.db 'drop table a'", "sqlite3 -cmd .tables :memory: 'drop table a'"},
		{wipe, "sqlite3 /tmp/../a.db 'drop table a'", "cd /tmp && sqlite3 a.db 'drop table a'"},
		{wipe, "redis-cli -h a -n 2 flushdb", "redis-cli get flushdb"},
		{wipe, "redis-cli --scan | xargs redis-cli del", "redis-cli del a"},
		{wipe, "pg_restore -Fc -c -d a b", "pg_restore -Fc -d a b"},
		{wipe, "bundle exec rake db:drop", "RAILS_ENV=test bundle exec rake db:drop"},
		{wipe, "python3 src/manage.py migrate shop zero", "python3 src/manage.py migrate shop"},
		{wipe, "migrate -path m -database x down", "migrate create down"},
		{volume, "podman system prune -a --volumes", "podman system prune -a"},
		{volume, "docker-compose -p a down -v", "docker-compose run -v a:/b down"},
		{volume, "zfs destroy -r a", "zfs destroy -nv a"},
		{system, "kill -9 -1", "kill -1 123"},
		{system, "crontab -u me -r", "crontab -u me -l"},
		{system, "iptables -t nat -F", "iptables -nvL"},
	} {
		if got := verdicts(c.stop); len(got) == 0 || got[0].Rule != c.rule.ID {
			t.Errorf("%s\n got: %v\nwant: %s", c.stop, got, c.rule.ID)
		}
		if got := verdicts(c.pass); len(got) > 0 {
			t.Errorf("%s\n got: %v\nwant a pass", c.pass, got)
		}
	}
}

func TestReasonNamesTheCodeHost(t *testing.T) {
	for command, want := range map[string]string{
		"gh pr create --fill":   "would open a pull request on GitHub.",
		"glab issue create":     "would open an issue on GitLab.",
		"ssh a gh repo delete":  "would permanently delete something on GitHub.",
		"hf repo delete acme/a": "would permanently delete something on Hugging Face.",
	} {
		if got := verdicts(command); len(got) == 0 || !strings.HasSuffix(got[0].Reason, want) {
			t.Errorf("%s\n got: %v\nwant: %s", command, got, want)
		}
	}
}

func TestOfferedPreviewPasses(t *testing.T) {
	for _, command := range []string{
		"cargo publish", "kubectl delete ns a", "pulumi up", "rclone sync a b:", "restic prune", "lvremove a",
		"goreleaser release",
	} {
		_, preview, _ := strings.Cut(verdicts(command)[0].Reason, "Preview it with `")
		if got := verdicts(command + " " + strings.TrimSuffix(preview, "`.")); len(got) > 0 {
			t.Errorf("%s: %v", command, got)
		}
	}
}

func TestSQL(t *testing.T) {
	for _, c := range [][2]string{
		{"/* a */ drop\ntable a", "/* drop table a */ select 1"},
		{"select 'a'; truncate a", "select 'a''; truncate a', truncate(1.5, 0)"},
		{"delete from a -- where id = 1", "delete from a where id = 1"},
		{"delete from a where (1=1)", "delete from a where 1=1 and id = ?"},
		{"delete from a where id = 1 or true", "delete from a where 1 = 0"},
		{"update a set b = (select c from d where e)", "update a set b = 1 where id in (select c from d)"},
		{
			"with d as (delete from a returning *) select * from d where x",
			"with d as (select 1) select * from d for update",
		},
		{"alter table a drop column b", "alter table a alter b drop not null"},
		{"explain analyze delete from a", "explain delete from a"},
		{"do $$ begin drop table a; end $$", "create function f() as $f$ begin; delete from a; end $f$"},
		{"do $x$ begin null; end $x$; drop table a", "select $$; drop table a$$"},
		{"begin; drop table a; rollback", "begin; update a set b = 1; rollback"},
		{
			"create or replace table a (b int)",
			"create table a (b int references c on delete cascade on update set null)",
		},
		{"/*!50001 drop database a */", "grant delete, truncate on a to b"},
		{"\\c shop\ndrop table a", "insert into a values (1) on conflict do update set b = 1"},
		{"use a\ngo\ndrop table b", "drop it like it is hot"},
		{`select 'it\'s'; drop table a`, `select "drop table a"`},
		{"db.users.deleteMany({ })", "db.users.deleteMany({a: 1})"},
		{"db.getSiblingDB('a').dropDatabase()", "db.logs.find({text: 'db.a.drop()'})"},
		{"match (n) detach delete n", "match (n {id: 1}) detach delete n"},
	} {
		if _, destroys := SQL(c[0]); !destroys {
			t.Errorf("missed: %s", c[0])
		}
		if what, destroys := SQL(c[1]); destroys {
			t.Errorf("%s: %s", c[1], what)
		}
	}
}

func TestTool(t *testing.T) {
	for _, c := range []struct {
		name, input      string
		standard, strict *hooks.Rule
	}{
		{"mcp__a__deleteDNSRecord", "{}", mcpDestructive, mcpDestructive},
		{"mcp__a__bucket-purge", "{}", mcpDestructive, mcpDestructive},
		{"mcp__a__find_and_remove", "{}", mcpDestructive, mcpDestructive},
		{"gitlab_merge_merge_request", "{}", mcpDestructive, mcpDestructive},
		{"mcp__a__create_merge_request", "{}", nil, mcpWrite},
		{"mcp__deploy__get_merge_status", "{}", nil, nil},
		{"mcp__a__list_deleted", "{}", nil, nil},
		{"mcp__a__get_or_create", "{}", nil, mcpWrite},
		{"mcp__a__remove_label", "{}", nil, mcpWrite},
		{"mcp__a__deploy", `{"dryRun": true}`, nil, mcpWrite},
		{"mcp__a__query", `{"sql": "select 1"}`, nil, nil},
		{"mcp__a__query", `{"sql": "insert into a values (1)"}`, nil, mcpWrite},
		{"mcp__a__query", `{"params": {"statements": ["select 1", "drop table a"]}}`, mcpDestructive, mcpDestructive},
		{"mcp__a__search_docs", `{"query": "drop table syntax"}`, nil, nil},
		{"mcp__a__fetch", `{"method": "DELETE"}`, mcpDestructive, mcpDestructive},
		{"mcp__a__fetch", `{"method": "POST"}`, nil, mcpWrite},
		{"mcp__a__manage", `{"action": 7}`, nil, mcpWrite},
	} {
		var input hooks.Object
		if err := json.Unmarshal([]byte(c.input), &input); err != nil {
			t.Fatal(err)
		}
		for strict, want := range map[bool]*hooks.Rule{false: c.standard, true: c.strict} {
			got := Tool(c.name, input, strict)
			if (len(got) > 0) != (want != nil) || want != nil && got[0].Rule != want.ID {
				t.Errorf("%s %s, strict %t: got %v, want %v", c.name, c.input, strict, got, want)
			}
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, seed := range []string{
		"ssh", "docker exec", "sqlite3 ''", "psql -c '$ /*! ( where'", "npx @", "make ''", "delete from a where (",
		"python -m", "kill - --",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		SQL(text)
		for _, v := range verdicts(text) {
			if v.Decision != hooks.Ask || strings.Contains(v.Reason, "would .") {
				t.Errorf("%q: %v", text, v)
			}
		}
	})
}
