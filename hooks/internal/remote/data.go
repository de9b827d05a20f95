package remote

const (
	wipes          = "drop or empty a database"
	rollsBack      = "undo migrations, and lose the data that they hold"
	migrates       = "migrate a deployed database"
	deletesVolumes = "delete volumes and the data in them"
	deletesBackups = "delete backups or snapshots"
	deletesService = "remove a service together with its data"

	// dataServices are the packages whose purge deletes what the service has stored.
	dataServices = "postgres*|mysql*|mariadb*|mongodb*|redis*|elasticsearch*|influxdb*|" +
		"clickhouse*|rabbitmq*|docker-ce|docker.io"
)

// migrators are ORMs and migration tools.
var migrators = []tool{
	{programs: "prisma", harmless: "-h", shapes: []shape{
		{wipe, "migrate reset", wipes},
		{wipe, "db push --force-reset|--accept-data-loss", wipes},
		{deploy, "migrate deploy", migrates},
	}},
	{programs: "drizzle-kit", harmless: "-h", shapes: []shape{
		{wipe, "push|push:* --force", wipes},
		{wipe, "drop", "delete a migration"},
	}},
	{programs: "supabase", harmless: "-h", shapes: []shape{
		{wipe, "db reset", wipes},
		{wipe, "migration down", rollsBack},
		{volume, "stop --no-backup", deletesVolumes},
		{destroy, "projects|branches|functions|storage delete|rm", deletesResource},
		{deploy, "db push !--local", migrates},
		{deploy, "functions|config deploy|push", deploys},
	}},
	{programs: "rails rake", harmless: "-h|-T|-D|-n|--tasks", shapes: []shape{
		{nil, "generate|g", ""},
		{
			wipe,
			"... db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load|db:structure:load|" +
				"db:seed:replant", wipes,
		},
		{wipe, "... db:rollback*|db:migrate:down*|db:migrate:redo*", rollsBack},
		{wipe, "db:migrate VERSION=0", rollsBack},
	}},
	{programs: "manage.py django-admin django-admin.py django", harmless: "-h|--plan|--fake", shapes: []shape{
		{wipe, "flush|reset_db|reset_schema", wipes},
		{wipe, "migrate * zero", rollsBack},
	}},
	{programs: "alembic aerich", valued: "-c --config -n --name -x -m", harmless: "-h|--sql", shapes: []shape{
		{wipe, "downgrade", rollsBack},
	}},
	{programs: "flask airflow superset", harmless: "-h|--sql", shapes: []shape{
		{wipe, "db downgrade", rollsBack},
		{wipe, "db reset|drop*", wipes},
	}},
	{programs: "artisan sail ace", harmless: "-h", shapes: []shape{
		{
			wipe,
			"... migrate:fresh|migrate:refresh|migrate:reset|migration:fresh|migration:refresh|migration:reset|" +
				"db:wipe|db:truncate", wipes,
		},
		{wipe, "... migrate:rollback|migration:rollback", rollsBack},
	}},
	{programs: "console symfony doctrine", harmless: "-h|--dump-sql", shapes: []shape{
		{wipe, "... doctrine:database:drop|*:schema:drop|orm:schema-tool:drop|d:d:d", wipes},
		{wipe, "... doctrine:fixtures:load !--append", wipes},
	}},
	{
		programs: "knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm",
		harmless: "-h|--dump",
		shapes: []shape{
			{wipe, "db:drop|schema:drop|schema:fresh|migration:fresh", wipes},
			{
				wipe, "migrate:rollback|migrate:down|db:migrate:undo*|db:seed:undo*|migration:revert|migration:down",
				rollsBack,
			},
		},
	},
	{programs: "mix", shapes: []shape{
		{wipe, "... ecto.drop|ecto.reset|ash.reset", wipes},
		{wipe, "... ecto.rollback", rollsBack},
	}},
	{programs: "flyway liquibase", harmless: "-h", shapes: []shape{
		{nil, "... *-sql|*SQL", ""},
		{wipe, "... clean|dropAll|drop-all", wipes},
		{wipe, "... undo|rollback*", rollsBack},
	}},
	{programs: "dotnet dotnet-ef", harmless: "-h", shapes: []shape{
		{wipe, "... database drop", wipes},
		{wipe, "... database update 0", rollsBack},
	}},
	{programs: "diesel sqlx sea-orm-cli", harmless: "-h", shapes: []shape{
		{wipe, "database|db|migrate drop|reset|fresh|refresh", wipes},
		{wipe, "migration|migrate revert|redo|down", rollsBack},
	}},
	{programs: "cargo", shapes: []shape{
		{wipe, "sqlx database|db drop|reset", wipes},
		{wipe, "sqlx migrate revert", rollsBack},
	}},
	{
		programs: "goose migrate dbmate sql-migrate node-pg-migrate db-migrate migrate-mongo sqitch phinx",
		harmless: "-h",
		shapes: []shape{
			{nil, "... create|new|add", ""},
			{wipe, "... drop|reset", wipes},
			{wipe, "... down|down-to|redo|rollback|revert", rollsBack},
		},
	},
	{programs: "atlas", harmless: "-h", shapes: []shape{
		{wipe, "schema clean", wipes},
		{wipe, "migrate down", rollsBack},
		{deploy, "schema apply", migrates},
	}},
	{programs: "wp drush", shapes: []shape{
		{wipe, "db|site drop|reset|clean|empty", wipes},
		{wipe, "sql-drop|sql:drop|site:install|site-install|si", wipes},
	}},
}

// stores are the administration tools of databases and queues.
var stores = []tool{
	{programs: "dropdb dropuser pg_dropcluster pg_resetwal", harmless: "-V|-?", shapes: []shape{{wipe, "*", wipes}}},
	{programs: "pg_restore", valued: "-F -d -U -h", harmless: "-l|--list", shapes: []shape{
		{wipe, "-c|--clean -d|--dbname", "drop tables before it restores them"},
	}},
	{programs: "mongorestore mongoimport", shapes: []shape{
		{wipe, "--drop", "drop collections before it restores them"},
	}},
	{programs: "mysqladmin mariadb-admin", shapes: []shape{{wipe, "drop", wipes}}},
	{programs: "bq", shapes: []shape{
		{wipe, "rm|truncate", "delete a table or a dataset"},
		{wipe, "load|query --replace", "replace a table"},
	}},
	{programs: "turso pscale neon neonctl atlas influx", harmless: "-h", shapes: []shape{
		{wipe, "delete", wipes},
		{
			wipe, "db|database|databases|branch|branches|projects|cluster|clusters|bucket|group destroy|delete|reset",
			wipes,
		},
	}},
	{programs: "etcdctl", shapes: []shape{{wipe, "del --prefix|--from-key", "delete a range of keys"}}},
	{programs: "kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh", shapes: []shape{
		{wipe, "--delete|--execute", "delete a topic or its offsets"},
	}},
	{programs: "rabbitmqctl celery rpk nats", shapes: []shape{
		{wipe, "reset|force_reset|purge|purge_queue|delete_queue|delete_vhost", "discard queued messages"},
		{wipe, "topic|stream delete|rm|purge", "discard queued messages"},
	}},
}

var volumes = []tool{
	{programs: "docker podman nerdctl", valued: dockerOptions, shapes: []shape{
		{volume, "volume rm|remove|prune", deletesVolumes},
		{volume, "system prune --volumes", deletesVolumes},
		{volume, "system|machine reset|rm", deletesVolumes},
		{volume, "rm -v|--volumes", deletesVolumes},
		{volume, "container rm|remove -v|--volumes", deletesVolumes},
		{volume, "compose down|rm -v|--volumes|--volume", deletesVolumes},
	}},
	{programs: "docker-compose podman-compose sail", valued: dockerOptions, shapes: []shape{
		{volume, "down|rm -v|--volumes|--volume", deletesVolumes},
	}},
	{programs: "apt apt-get aptitude", harmless: "-s|--simulate", shapes: []shape{
		{volume, "purge ... " + dataServices, deletesService},
		{volume, "remove|autoremove --purge ... " + dataServices, deletesService},
	}},
	{programs: "zfs zpool", harmless: "-n", shapes: []shape{{volume, "destroy|rollback|labelclear", deletesVolumes}}},
	{programs: "lvremove vgremove pvremove lvreduce", harmless: "-h|-t|--test", preview: "--test", shapes: []shape{
		{volume, "*", deletesVolumes},
	}},
	{programs: "btrfs", shapes: []shape{{volume, "sub* del*", deletesVolumes}}},
	{programs: "tmutil", shapes: []shape{{volume, "delete*|thinlocalsnapshots", deletesBackups}}},
	{
		programs: "restic borg rustic duplicity", valued: "-r --repo", harmless: "-h|-n", preview: "--dry-run",
		shapes: []shape{
			{volume, "forget|prune|delete|repo-delete|remove-*", deletesBackups},
		},
	},
	{programs: "kopia", shapes: []shape{{volume, "snapshot delete|expire --delete", deletesBackups}}},
	{programs: "snapper timeshift", shapes: []shape{
		{volume, "delete|rm", deletesBackups},
		{volume, "--delete*", deletesBackups},
	}},
	{programs: "wsl wsl.exe", shapes: []shape{{volume, "--unregister", "delete a Linux installation and its files"}}},
}
