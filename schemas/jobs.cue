package schemas

import "regexp"

// A job that tests pull requests.
#Presubmit: {#PresubmitFields, #Extends}

// A job that runs after a push.
#Postsubmit: {#PostsubmitFields, #Extends}

// A job that runs on a schedule.
#Periodic: {#PeriodicFields, #Extends}

// How a job asks for templates.
#Extends: {
	// Templates to lay over the defaults, in order.
	extends?: string | [...string] | null @want("the name of a template, or a list of them") @also("Each must be defined under templates.")
}

// What a presubmit can set or inherit.
#PresubmitFields: {
	#JobBase
	#OnChange

	// Whether a pull request can merge although the job failed.
	optional?: bool | null
	// Whether Tide runs it before every merge, even if nothing else started it.
	run_before_merge?: bool | null
	// The regular expression for comments that start it. Set it with rerun_command. Default: /test NAME.
	trigger?: string & regexp.Valid | null
	// The comment that Prow suggests for running it again. It must match trigger.
	rerun_command?: string | null
}

// What a postsubmit can set or inherit.
#PostsubmitFields: {#JobBase, #OnChange}

// What a periodic can set or inherit. It needs one schedule; setting one drops an inherited one.
#PeriodicFields: {
	#JobBase

	// When it runs, in UTC: "minute hour day month weekday".
	cron?: string | null @check(cron)
	// The time from the start of one run to the start of the next.
	interval?: #Duration | null
	// The time from the end of one run to the start of the next.
	minimum_interval?: #Duration | null
	// Free text for other tools.
	tags?: [...string] | null
	// Further runs after a failure.
	retry?: null | {
		// How many.
		attempts?: int64 | null
		// The time between them.
		interval?: #Duration | null
		// Whether to make them all, even after one passes.
		run_all?: bool | null
	}
}

// A branch's exact name, or a regular expression. Prow does not anchor one: write ^ and $ yourself.
#Branch: _#BranchName | {
	// The expression, in Go's syntax.
	pattern!: string & regexp.Valid
} @want("a branch name or {pattern: ...}")

_#BranchName: string @check(branchName)

// What presubmits and postsubmits share. Prow allows one of always_run, run_if_changed and
// skip_if_only_changed; setting one drops an inherited one.
#OnChange: {
	// Whether every change starts it. Default: false for a presubmit, true for a postsubmit.
	always_run?: bool | null
	// Run if a changed file's path matches this regular expression.
	run_if_changed?: string & regexp.Valid | null
	// Run unless every changed file's path matches this regular expression.
	skip_if_only_changed?: string & regexp.Valid | null
	// The branches that it runs on. Default: all.
	branches?: [...#Branch] | null
	// Branches that it does not run on, even if branches has them.
	skip_branches?: [...#Branch] | null
	// The name of its status on GitHub. Default: the job's name.
	context?: string | null
	// Whether to keep its result off GitHub.
	skip_report?: bool | null
	// Settings for the jenkins agent.
	jenkins_spec?: null | {
		// Whether Jenkins's GitHub Branch Source plugin manages the job.
		github_branch_source_job?: bool | null
	}
}

// What every kind of job has. The fields of its first container stand on the job itself.
#JobBase: {
	#Container

	// The repo that a presubmit or postsubmit runs for, as "org/repo". Default: its folder's. A periodic does not
	// clone it, but is released with it.
	repo?: string | null @check(repoName)
	// The cluster that runs it.
	cluster?: string | null @also("It must be one from clusters/ that runs jobs.")
	// Labels for the ProwJob and its pod. They also choose presets.
	labels?: {[string]: string | null} | null
	// Annotations for the ProwJob and its pod, such as TestGrid's.
	annotations?: {[string]: string | null} | null
	// The most runs at one time. Default: 0, which is no limit.
	max_concurrency?: int64 | null
	// A queue from plank.job_queue_capacities, which limits runs across the jobs in it.
	job_queue_name?: string | null
	// Whether an evicted pod ends the job in error, instead of being started again.
	error_on_eviction?: bool | null
	// The nodes that it runs on. "spot-first" prefers spot, and runs on demand after a loss or when there is no spot.
	// Default: any node.
	capacity?: "spot-first" | "on-demand" | "spot" | null
	// What happens when it loses its node, over its cluster's policy.
	revival?: #RevivalPolicy | null
	// Whether /rehearse may run it before a change to it merges. Default: yes, unless it is a postsubmit.
	rehearse?: bool | null
	// Rules that it is excused from, each with the reason.
	waive?: {[string]: _#Sentence | null} | null @also("Each rule must exist.")
	// Whether GOMAXPROCS follows its CPU limit, over its cluster's setting.
	setGOMAXPROCS?: bool | null
	// Whether Deck hides it.
	hidden?: bool | null
	// What runs it: "kubernetes", "jenkins" or "tekton-pipeline". Default: "kubernetes".
	agent?: string | null
	// Where its pods run. Only a Tekton job can leave Prow's pod_namespace.
	namespace?: string | null

	// Whether Prow clones the repos, enforces the timeout and uploads the logs.
	decorate?: bool | null
	// How it does so, over plank's default decoration config.
	decoration_config?: #DecorationConfig | null
	// Where the repo is cloned under src/. Default: github.com/<org>/<repo>.
	path_alias?: string | null
	// Where the repo is cloned from. Default: GitHub.
	clone_uri?: string | null
	// How many commits to fetch. Default: 0, which is all.
	clone_depth?: int64 | null
	// Whether to leave out submodules.
	skip_submodules?: bool | null
	// Whether to fetch the base branch only, and not the remote's HEAD.
	skip_fetch_head?: bool | null
	// Further repos to clone.
	extra_refs?: [...#Ref] | null

	// The first container's name. It needs one only beside extraContainers.
	containerName?: string | null
	// Further containers, by name. They inherit nothing from the first.
	extraContainers?: {[string]: #Container | null} | null @also("Each must be complete, and one that Prow accepts.")
	// The pod's volumes.
	volumes?: #Volumes | null
	// The rest of the Kubernetes pod spec, such as serviceAccountName, nodeSelector and tolerations.
	spec?: _#PodSpec | null

	// Where else results are reported.
	reporter_config?: null | {
		// Reporting to Slack, over Prow's slack_reporter_configs.
		slack?: null | {
			// The Slack workspace, if Crier has several.
			host?: string | null
			// The channel.
			channel?: string | null
			// The states to report, such as "failure" and "error". [] reports none.
			job_states_to_report?: [...string] | null
			// A Go template for the message.
			report_template?: string | null
			// Whether to report at all.
			report?: bool | null
		}
	}
	// Who may rerun it from Deck.
	rerun_auth_config?: null | {
		// Whether anyone may.
		allow_anyone?: bool | null
		// These GitHub users.
		github_users?: [...string] | null
		// The members of these GitHub orgs.
		github_orgs?: [...string] | null
		// The members of these GitHub teams, by number.
		github_team_ids?: [...int64] | null
		// The members of these GitHub teams, each as {org, slug}.
		github_team_slugs?: [..._#prowjobs_GitHubTeamSlug] | null
	}
	// Values over Prow's prowjob_default_entries.
	prowjob_defaults?: null | {
		// The tenant whose Deck shows the job.
		tenant_id?: string | null
		// Settings for Google's ResultStore.
		resultstore_config?: _#prowjobs_ResultStoreConfig | null
	}
	// The Tekton PipelineRun spec, for the tekton-pipeline agent.
	pipeline_run_spec?: _#pipeline_PipelineRunSpec | null
	// The same, under the name of its API version.
	tekton_pipeline_run_spec?: _#prowjobs_TektonPipelineRunSpec | null

	@refuse(name, "a job's name is its key; remove this field")
	@refuse(cpu, memory, "it belongs under size")
	@refuse(presets, #"a job takes a preset by its label: labels: "preset-name": "true""#)
}

_#PodSpec: _#core_PodSpec & {
	containers?: _|_
	volumes?:    _|_
	@refuse(containers, "write the first container's fields (image, command, ...) on the job itself, and others under extraContainers")
	@refuse(volumes, "write volumes on the job itself")
}
