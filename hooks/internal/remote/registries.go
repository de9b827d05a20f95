package remote

const (
	publishes = "publish a package, which cannot be undone"
	withdraws = "change or withdraw a published package"
	pushes    = "push to a registry"

	nodeOptions   = "-C --prefix --dir --cwd -F --filter --workspace --registry --tag --otp --loglevel --userconfig"
	dockerOptions = `-H --host -c --context --config -l --log-level --file -p --project-name --project-directory
		--env-file --profile`
)

var registries = []tool{
	{
		programs: "npm pnpm yarn bun lerna changeset jsr deno vsce ovsx", valued: nodeOptions, harmless: "-h",
		shapes: []shape{
			{publish, "publish", publishes},
			{publish, "npm|recursive publish", publishes},
			{publish, "workspace|workspaces ... publish", publishes},
			{publish, "unpublish|deprecate", withdraws},
			{destroy, "token revoke|delete|rm", "revoke a token that others may be using"},
			{publish, "dist-tag|dist-tags|owner|access add|rm|remove|set|grant|revoke", withdraws},
		},
	},
	{
		programs: "semantic-release release-it np",
		harmless: "-d|-h|-v|--preview|--noop|--print*|--release-version|--changelog",
		shapes: []shape{
			{publish, "", publishes},
		},
	},
	{programs: "cargo", valued: "-Z -C --config --color", harmless: "-h|-n", preview: "--dry-run", shapes: []shape{
		{publish, "publish", publishes},
		{publish, "workspaces|ws publish", publishes},
		{publish, "release -x|--execute", publishes},
		{publish, "yank", withdraws},
		{publish, "owner -a|-r|--add|--remove", withdraws},
	}},
	{
		programs: "uv poetry pdm hatch flit rye maturin twine anaconda conan cabal stack luarocks",
		valued:   "-C --directory --project", harmless: "-h",
		shapes: []shape{
			{publish, "publish|upload", publishes},
		},
	},
	{programs: "setup.py", shapes: []shape{{publish, "... upload", publishes}}},
	{programs: "gem", harmless: "-h", shapes: []shape{{publish, "push", publishes}, {publish, "yank", withdraws}}},
	{programs: "mvn mvnw", valued: "-f -pl -P -s", shapes: []shape{
		{publish, "... deploy|deploy:*|release:perform|jib:build|nexus-staging:release", publishes},
		{wipe, "... flyway:clean|liquibase:dropAll", wipes},
	}},
	{
		programs: "gradle gradlew sbt lein", valued: "-x --exclude-task -p --project-dir --task --tests",
		harmless: "-m",
		shapes: []shape{
			{nil, "... *MavenLocal|publishLocal|publishM2", ""},
			{publish, "... publish*|*:publish|uploadArchives|jib|deploy", publishes},
			{wipe, "... flywayClean|*:flywayClean|dropAll", wipes},
		},
	},
	{programs: "dotnet", shapes: []shape{{publish, "nuget push", publishes}, {publish, "nuget delete", withdraws}}},
	{programs: "nuget choco", shapes: []shape{{publish, "push", publishes}, {publish, "delete", withdraws}}},
	{programs: "mix rebar3 gleam", shapes: []shape{
		{publish, "hex.publish|publish", publishes},
		{publish, "hex publish", publishes},
		{publish, "hex.retire", withdraws},
	}},
	{programs: "dart flutter swift", harmless: "-n", shapes: []shape{
		{publish, "pub|package-registry publish", publishes},
	}},
	{programs: "pod", shapes: []shape{
		{publish, "trunk|repo push", publishes},
		{publish, "trunk delete|deprecate", withdraws},
	}},
	{
		programs: "goreleaser", harmless: "-h|--snapshot|--skip-publish|--skip=publish*", preview: "--snapshot",
		shapes: []shape{
			{publish, "release|publish", publishes},
			{publish, "$", publishes},
		},
	},
	{programs: "docker podman nerdctl buildah docker-compose", valued: dockerOptions, shapes: []shape{
		{publish, "push", pushes},
		{publish, "image|manifest|compose|plugin push", pushes},
		{publish, "build|buildx|compose --push", pushes},
		{deploy, "stack deploy", deploys},
		{deploy, "service update|scale|rollback", changesLive},
		{destroy, "stack|service|secret rm|remove|down", deletesCluster},
	}},
	{programs: "helm oras crane buf cog", shapes: []shape{{publish, "push|cm-push", pushes}}},
	{programs: "skopeo crane", shapes: []shape{{destroy, "delete", "delete an image from its registry"}}},
	{programs: "hf huggingface-cli", shapes: []shape{
		{publish, "upload|upload-large-folder", pushes},
		{destroy, "repo|repo-files ... delete", deletesForge},
	}},
	{programs: "eas eas-cli expo", shapes: []shape{{publish, "submit|update|publish|deploy", "publish the app"}}},
	{programs: "fastlane", shapes: []shape{
		{publish, "... deliver|pilot|supply|release|beta|deploy|upload_to_*", "publish the app"},
	}},
}
