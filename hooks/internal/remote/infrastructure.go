package remote

const (
	deploys         = "deploy to a live environment"
	changesLive     = "change live infrastructure"
	destroysLive    = "destroy live infrastructure"
	deletesCluster  = "delete objects from a cluster"
	deletesResource = "delete a cloud resource and what it holds"
	deletesObjects  = "delete remote files"
	mirrors         = "delete the files at the destination that are not in the source"
	changesState    = "change the state that records what is deployed"

	kubeOptions = `-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --as -l
		--selector -o --output -c --container`
	// localClusters are those that tools make on this machine, to be thrown away.
	localClusters = "--context=kind-*|--context=k3d-*|--context=minikube|--context=docker-desktop|" +
		"--kube-context=kind-*|--kube-context=k3d-*|--kube-context=minikube|--kube-context=docker-desktop"
)

var infrastructure = []tool{
	{
		programs: "terraform tofu terragrunt terramate", valued: "-var -var-file -target -out --working-dir",
		harmless: "-h", preview: "terraform plan",
		shapes: []shape{
			{nil, "plan|output|show|fmt|validate|init|import|console", ""},
			{destroy, "destroy|destroy-all", destroysLive},
			{destroy, "apply -destroy|--destroy", destroysLive},
			{destroy, "run|run-all|stack ... destroy", destroysLive},
			{destroy, "workspace delete", changesState},
			{destroy, "state rm|push", changesState},
			{deploy, "state mv|replace-provider", changesState},
			{deploy, "force-unlock|taint", changesState},
			{deploy, "apply|apply-all", changesLive},
			{deploy, "run|run-all|stack ... apply", changesLive},
		},
	},
	{
		programs: "pulumi", valued: "-C --cwd -s --stack", harmless: "-h|--preview-only", preview: "--preview-only",
		shapes: []shape{
			{destroy, "destroy|down", destroysLive},
			{destroy, "stack|state rm|delete", changesState},
			{deploy, "up|update", changesLive},
		},
	},
	{
		programs: "cdk aws-cdk cdktf cdktf-cli serverless sls sst sam copilot amplify eb azd chalice zappa",
		valued:   "--profile -s --stage -a --app", harmless: "-h",
		shapes: []shape{
			{nil, "deploy list", ""},
			{destroy, "destroy|remove|delete|terminate|down|undeploy", destroysLive},
			{destroy, "app|env|svc|job delete|remove", destroysLive},
			{deploy, "deploy|push|publish|up|sync|provision|rollback", deploys},
			{deploy, "env|svc|job deploy", deploys},
		},
	},
	{
		programs: "kubectl oc k kubecolor microk8s.kubectl", valued: kubeOptions,
		harmless: "-h|--local|" + localClusters, preview: "--dry-run=client",
		shapes: []shape{
			{nil, "apply view-last-applied", ""},
			{destroy, "delete|delete-project", deletesCluster},
			{destroy, "apply|replace --prune|--force", deletesCluster},
			{destroy, "drain", "evict every pod from a node"},
			{destroy, "adm drain|prune", deletesCluster},
			{
				deploy,
				"apply|create|replace|patch|edit|scale|autoscale|set|expose|cordon|taint|label|annotate|new-app|" +
					"start-build", changesLive,
			},
			{deploy, "rollout restart|undo|pause|resume", changesLive},
		},
	},
	{
		programs: "helm helmfile skaffold kapp tilt", valued: kubeOptions + " -f -e --environment",
		harmless: "-h|" + localClusters,
		shapes: []shape{
			{nil, "repo remove|rm", ""},
			{destroy, "uninstall|delete|del|un|destroy", deletesCluster},
			{deploy, "install|upgrade|rollback|apply|sync|deploy|run", deploys},
		},
	},
	{programs: "eksctl kops kubeadm flux argocd velero istioctl talosctl", harmless: "-h", shapes: []shape{
		{destroy, "delete|uninstall|reset", deletesCluster},
		{destroy, "app|appset|proj|cluster|backup delete|rm", deletesCluster},
		{deploy, "app sync|rollback", deploys},
		{deploy, "create|upgrade|install|bootstrap !--export", changesLive},
	}},
	{programs: "nomad consul vault", harmless: "-h", shapes: []shape{
		{deploy, "job run", deploys},
		{destroy, "job|volume stop|delete", deletesCluster},
		{destroy, "delete|stop", deletesCluster},
		{destroy, "kv|secrets|auth delete|destroy|disable", "delete stored keys"},
		{destroy, "kv metadata delete", "delete stored keys"},
		{deploy, "kv put|rollback", "replace a live secret or setting"},
	}},
	{
		programs: "ansible-playbook", harmless: "-h|-C|--check|--syntax-check|--list-*", preview: "--check",
		shapes: []shape{
			{deploy, "*", "change the hosts of an inventory"},
		},
	},
	{programs: "kamal cap mina dep fab", harmless: "-h|-n", shapes: []shape{
		{deploy, "... deploy|redeploy|rollback|deploy:rollback", deploys},
		{destroy, "... remove", destroysLive},
	}},
	{programs: "vagrant multipass limactl colima virsh lxc incus", shapes: []shape{
		{volume, "destroy|delete|purge|undefine|vol-delete", "delete a virtual machine or its disk"},
	}},
}

var clouds = []tool{
	{
		programs: "aws", valued: "--profile --region --output --query --endpoint-url --exclude --include",
		harmless: "--generate-cli-skeleton|--endpoint-url=http://localhost:*|--endpoint-url=http://127.0.0.1:*",
		shapes: []shape{
			{nil, "* * help", ""},
			{destroy, "s3 rm|rb", deletesObjects},
			{destroy, "s3 sync --delete", mirrors},
			{deploy, "s3 sync|mv * s3://*", "overwrite files in a bucket"},
			{
				destroy,
				"* delete*|batch-delete*|admin-delete*|terminate-*|purge-*|deregister-*|remove-*|" +
					"schedule-key-deletion|close-account", deletesResource,
			},
			{deploy, "* disable-*|deactivate-*|detach-*|release-address|stop-logging", changesLive},
			{deploy, "ssm put-parameter --overwrite", "replace a live secret or setting"},
			{
				deploy,
				"* deploy|create-deployment|create-stack|execute-change-set|update-*-code|update-stack|" +
					"update-service|update-environment", deploys,
			},
			{
				deploy,
				"* update-function-*|stop-instances|stop-db-*|reboot-*|modify-db-*|change-resource-record-sets|" +
					"put-bucket-*|attach-*-policy|authorize-*|revoke-*", changesLive,
			},
		},
	},
	{
		programs: "gcloud az doctl hcloud linode-cli scw oci ibmcloud openstack civo vultr-cli",
		valued:   "--project --format --filter -n --name -g --resource-group --query --subscription", harmless: "-h",
		shapes: []shape{
			{nil, "config|configure|components|extension|auth|help|topic|find|context", ""},
			{nil, "... list|ls|describe|show|get|read|kubeconfig", ""},
			{destroy, "storage rsync --delete-unmatched-destination-objects", mirrors},
			{destroy, "rest --method=delete|--method=DELETE|-m=delete|-m=DELETE", deletesResource},
			{destroy, "... delete|delete-*|bulk-delete|destroy|purge|terminate|rm|del", deletesResource},
			{deploy, "* ... deploy|up|create-deployment|update-traffic|config-zip", deploys},
			{deploy, "deployment ... create", deploys},
			{deploy, "... *-iam-policy-binding|set-iam-policy", changesLive},
			{deploy, "compute|vm|sql ... stop|reset|restart|deallocate", changesLive},
		},
	},
	{programs: "gsutil", harmless: "-n", shapes: []shape{
		{destroy, "rm|rb", deletesObjects},
		{destroy, "rsync -d", mirrors},
	}},
	{programs: "s3cmd s5cmd mc mcli azcopy b2", shapes: []shape{
		{destroy, "rm|rb|del|remove|delete-bucket", deletesObjects},
		{destroy, "sync|mirror --delete*|--remove", mirrors},
	}},
	{programs: "rclone", harmless: "-h|-n", preview: "--dry-run", shapes: []shape{
		{nil, "sync * /tmp/*", ""},
		{destroy, "sync|bisync", mirrors},
		{destroy, "purge|delete|deletefile|cleanup", deletesObjects},
	}},
	{programs: "hdfs hadoop", shapes: []shape{
		{destroy, "dfs|fs -rm|-rmr", deletesObjects},
		{destroy, "namenode -format", deletesObjects},
	}},
}

var platforms = []tool{
	{programs: "fly flyctl", valued: "-a --app -c --config", harmless: "-h|--build-only", shapes: []shape{
		{destroy, "destroy", destroysLive},
		{destroy, "* destroy|delete|remove|rm", destroysLive},
		{deploy, "deploy|launch", deploys},
		{deploy, "secrets|scale|apps|machine|machines set|unset|import|count|vm|memory|restart|stop", changesLive},
	}},
	{programs: "heroku dokku", valued: "-a --app -r --remote", harmless: "-h", shapes: []shape{
		{wipe, "pg:reset|pg:push|pg:copy|pg:backups:restore", wipes},
		{destroy, "destroy|*:destroy|*:delete|*:remove|*:clear", destroysLive},
		{deploy, "container:push|container:release|pipelines:promote|rollback|releases:rollback", deploys},
		{deploy, "config:set|config:unset|restart|ps:restart|ps:stop|maintenance:on", changesLive},
		{deploy, "ps:scale|scale *", changesLive},
	}},
	{
		programs: "vercel vc", valued: "-t --token -S --scope --cwd --target -e --env -b --build-env",
		harmless: "-h|-v",
		shapes: []shape{
			{nil, "build|dev|pull|ls|list|logs|inspect", ""},
			{destroy, "remove|rm", destroysLive},
			{destroy, "* remove|rm|del", destroysLive},
			{deploy, "deploy|redeploy|promote|rollback|.|./*", deploys},
			{deploy, "--prod", deploys},
			{deploy, "$", deploys},
		},
	},
	{
		programs: "netlify netlify-cli ntl firebase firebase-tools", valued: "-P --project", harmless: "-h",
		shapes: []shape{
			{wipe, "firestore:delete|database:remove|database:set", wipes},
			{destroy, "*:delete|*:destroy|hosting:disable", destroysLive},
			{deploy, "deploy|*:deploy|hosting:clone", deploys},
			{deploy, "env:set|env:unset|env:import", changesLive},
		},
	},
	{programs: "wrangler", valued: "-e --env -c --config", harmless: "-h|--local", shapes: []shape{
		{destroy, "... delete", deletesResource},
		{deploy, "deploy|publish|rollback", deploys},
		{deploy, "pages|versions|triggers deploy|publish", deploys},
		{deploy, "secret put|bulk", changesLive},
		{deploy, "d1 migrations apply --remote", migrates},
	}},
	{programs: "railway", harmless: "-h", shapes: []shape{
		{nil, "run", ""},
		{destroy, "down|delete", destroysLive},
		{destroy, "* delete|remove|rm", destroysLive},
		{deploy, "up|deploy|redeploy", deploys},
	}},
	{programs: "deployctl deno convex modal shopify cf", harmless: "-h", shapes: []shape{
		{deploy, "deploy|push", deploys},
		{deploy, "app|theme deploy|push|publish", deploys},
	}},
	{programs: "cf", shapes: []shape{{destroy, "delete|delete-*", destroysLive}}},
	{programs: "mkdocs docusaurus hugo hexo", harmless: "-h", shapes: []shape{
		{deploy, "deploy|gh-deploy", "publish the site"},
	}},
	{programs: "gh-pages", harmless: "-h|-n|--no-push", shapes: []shape{{deploy, "", "publish the site"}}},
}
