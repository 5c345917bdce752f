package schemas

// The package in prow/: Prow's settings, and how they reach it.
#Prow: {
	// Prow's config.yaml, with Prow's own field names, except for jobs. Presets listed here come
	// before those under jobs/.
	config?: {_#ProwConfig} | null
	// Prow's plugins.yaml.
	plugins?: {_#plugins_Configuration} | null
	// What the owners under jobs/ become: GitHub's .github/CODEOWNERS, or an OWNERS file for Prow's
	// approve plugin in each folder.
	ownersFormat?: "CODEOWNERS" | "OWNERS" | null @default("CODEOWNERS") @want("a string")
	// How many ConfigMaps the jobs are spread over. Changing it restarts Prow. The limit is far above
	// what a kubelet and Prow can reload in useful time.
	jobShards?: int & >=1 & <=512 | null @default(1) @also("There must be enough to hold the jobs.")
	// Where Argo CD finds this workspace. Without it, nothing is rendered for Argo CD.
	delivery?: {#Delivery} | null
	// The Prow to run on the service cluster. Without it, that cluster gets only the job ConfigMaps.
	installation?: {#Installation} | null @also("A cluster must have the role to run it.")
	// For a Prow that you run and configure yourself: only generated/prow/jobs/ is rendered, for its
	// config-updater to deliver. The settings under config then serve only to check the jobs.
	jobsOnly?: null | {
		// The other folders of job YAML that your Prow loads, such as "../config/jobs". Their presets reach
		// your jobs, and `bowsprit check` has Prow load them beside yours.
		otherJobs?: [...string] | null @also("Each must exist, outside jobs/ and generated/.")
	} @also("It excludes delivery, installation, revival and the next three, and every cluster must be external.")

	// The AWS account. Without it, generated/aws/ only lists what you must make.
	aws?: {#AWS} | null
	// Has External Secrets deliver the Secrets. Without it, you make them by hand.
	externalSecrets?: {#ExternalSecrets} | null @also("It needs a store, or else aws and delivery.")
	// Has each cluster's programs scraped, and their alerts loaded.
	monitoring?: {#Monitoring} | null

	// Lets a comment of /rehearse, on a pull request to this workspace, run the jobs that it changes.
	rehearsal?: null | {
		// The most rehearsals that a pull request has running.
		limit?: int & >=1 & <=25 | null @default(10)
		// Whether Tide waits until the rehearsal has passed, or an approver has skipped it.
		required?: bool | null @default(false)
	} @also("It needs installation, and a delivery from GitHub.")

	// The rules that `bowsprit check` applies to jobs.
	rules?: {#Rules} | null
	// How jobs that lose their node are revived.
	revival?: #Revival | null
	// The image of Bowsprit's controllers. With aws, the default is this release's tag in the module's repository.
	// Without aws, the default cannot be pulled.
	controllerImage?: _#PinnedImage | null @default("$CONTROLLER_IMAGE")
} @also("bowsprit also refuses a field that is not listed here.")

_#ProwConfig: _#config_Config & {
	presubmits?:  _|_
	postsubmits?: _|_
	periodics?:   _|_
	@refuse(presubmits, postsubmits, periodics, "jobs go in jobs/<org>/<repo>/")
}

_#PinnedImage: =~#"^([\w.-]+(:\d+)?/)?[a-z0-9._/-]+(:\w[\w.-]*|(:\w[\w.-]*)?@sha256:[0-9a-f]{64})$"# @want(#"an image with its tag or digest, such as "$CONTROLLER_IMAGE""#)

// How Argo CD follows the workspace.
#Delivery: {
	// The git repository, as it is registered with Argo CD.
	repoURL!: _#GitURL
	// The branch that pull requests merge into.
	revision?: _#Revision | null @default("main")
	// Follow the branch checked/<revision> instead. The workflow fleet-deliver.yml moves it to each
	// commit that passes `bowsprit check`.
	onlyChecked?: bool | null @default(false)
	// The workspace's folder in the repository. Default: its top.
	path?: string | null @check(relativePath)
	// The namespace that Argo CD runs in.
	namespace?: _#ObjectName | null @default("argocd")
	// Argo CD itself.
	argoCD?: null | {
		// Who runs it. With "own", you have one already. "managed" is EKS's capability for Argo CD. With "installed",
		// `bowsprit connect clusters` installs it on the service cluster.
		mode?: "own" | "managed" | "installed" | null @default("own") @also("An installed one needs aws, a service cluster and the namespace argocd.")
		// Its release, which `bowsprit check` then holds to each cluster's Kubernetes.
		version?: =~#"^\d{1,2}\.\d{1,2}(\.\d{1,3})?$"# | null @want(#"a version such as "3.6""#)
		// The IAM role that yours has. The module lets it administer the clusters that it makes.
		roleARN?: _#RoleARN | null
	}
}

_#GitURL: string @want(#"a git URL such as "https://github.com/org/fleet.git""#) @check(gitURL)

_#Revision: =~#"^\w[\w./+-]*$"# @want("a branch, tag or commit")

// A complete Prow, in the namespace that config.prowjob_namespace names.
#Installation: {
	// The S3 bucket for logs, and for the state of Tide and status-reconciler.
	bucket!: _#Bucket
	// Lets GitHub reach hook, and people reach Deck and jobs' artifacts.
	ingress?: #Ingress | null
	// Lets jobs clone repos that are not public.
	privateRepos?: null | {
		// Each is an org, or ORG/REPO.
		repos!: [..._#OrgOrRepo]
		// The Secret on each build cluster. It has the key token, or with appID the key private-key.
		secret?: _#ObjectName | null @default("github-clone")
		// The ID of a GitHub App that can read them. Do not use Prow's own: its key would be on the build clusters.
		appID?: =~#"^\d{1,19}$"# | null @want(#"an App's ID in quotes, such as "123456""#)
	} @also("The decoration must be in plank.default_decoration_config_entries.")
	// Labels of the nodes that Prow's programs may run on. They always ask for amd64, which alone has their images.
	nodeSelector?: _#Labels | null
	// Kubernetes tolerations for their pods.
	tolerations?: [..._#core_Toleration] | null
	// The IAM role that the programs which use S3 or build clusters assume by IRSA. Leave it out when
	// using aws or EKS Pod Identity.
	roleARN?: _#RoleARN | null
	// The Secret with the GitHub App's app-id, private-key and hmac.
	githubSecret?: _#ObjectName | null @default("github-app")
	// The tag of Prow's images. The default is the Prow that bowsprit validates with; another gets a warning.
	version?: =~#"^\w[\w.-]{0,127}$"# | null @default("$PROW_VERSION") @want(#"an image tag such as "$PROW_VERSION""#)
	// Where the images are, without their names.
	imageRepository?: _#ImageRepository | null @default("us-docker.pkg.dev/k8s-infra-prow/images")
	// Where Argo CD finds the ProwJob CRD.
	crd?: null | {
		// Prow's git repository, or a mirror.
		repoURL?: _#GitURL | null @default("https://github.com/kubernetes-sigs/prow.git")
		// The commit. The default is that of the Prow that bowsprit validates with.
		revision?: _#Revision | null @default("$PROW_COMMIT")
	}
	// Settings for single programs. For anything else, patch them from clusters/<name>/. The last five are
	// rendered only if the settings call for them, and they have a replica.
	components?: null | {
		// Receives GitHub's events, and runs the plugins.
		hook?: #Component | null @default({replicas: 2, size: {cpu: "250m", memory: "3Gi"}})
		// Runs Plank, which starts each job's pod.
		"prow-controller-manager"?: #Component | null @default({replicas: 1, size: {cpu: "500m", memory: "2Gi"}})
		// Starts periodics. It can have one replica at most.
		horologium?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "100m", memory: "1Gi"}})
		// Deletes old ProwJobs and pods.
		sinker?: #Component | null @default({replicas: 1, size: {cpu: "100m", memory: "2Gi"}})
		// Merges pull requests. It can have one replica at most.
		tide?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "500m", memory: "2Gi"}})
		// Reports results. It can have one replica at most.
		crier?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "250m", memory: "2Gi"}})
		// Serves Prow's web pages.
		deck?: #Component | null @default({replicas: 2, size: {cpu: "250m", memory: "2Gi"}})
		// Updates open pull requests when the jobs change. It can have one replica at most.
		"status-reconciler"?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "100m", memory: "1Gi"}})
		// Caches GitHub's answers. It can have one replica at most.
		ghproxy?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "250m", memory: "1Gi"}})
		// Lists and serves jobs' artifacts, behind the ingress.
		artifacts?: #Component | null @default({replicas: 1, size: {cpu: "50m", memory: "256Mi"}})
		// Labels pull requests that conflict. It can have one replica at most.
		"needs-rebase"?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "50m", memory: "512Mi"}})
		// Copies a merged pull request to another branch. It can have one replica at most.
		cherrypicker?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "100m", memory: "2Gi"}})
		// Applies branch protection, once an hour. It can have one replica at most.
		branchprotector?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "100m", memory: "1Gi"}})
		// Answers /rehearse. It can have one replica at most.
		rehearse?: _#LoneComponent | null @default({replicas: 1, size: {cpu: "250m", memory: "1Gi"}})

		@refuse(plank, "Plank runs in prow-controller-manager")
	}
}

_#OrgOrRepo: =~#"^[A-Za-z0-9][\w-]*(/[\w.-]+)?$"# @want(#"an org or a repo, such as "acme" or "acme/app""#)

// Prow's address. The links in Prow's settings follow from it, unless they are written.
#Ingress: {
	// The name that GitHub and people use.
	host!: _#Host
	// What makes the load balancer. With "own", the service cluster has an ingress controller already, or is in
	// Auto Mode. With "installed", Argo CD installs AWS's load balancer controller.
	controller?: "own" | "installed" | null @default("own") @also("An installed one needs aws and delivery.")
	// The IngressClass. Default: "alb", or in Auto Mode one that is rendered.
	className?: _#ObjectName | null
	// The Route 53 zone that holds the host. With it, the module makes the certificate.
	zone?: _#Host | null @also("It needs aws, and the host must be in it.")
	// Whether the module installs the EKS add-on external-dns, which points the host at the load balancer.
	externalDNS?: bool | null @default(false) @also("It needs zone.")
	// A certificate of your own in ACM. Default: the load balancer finds the host's.
	certificateARN?: =~#"^arn:aws[a-z-]*:acm:[a-z0-9-]+:\d{12}:certificate/[\w-]+$"# | null @want("the ARN of a certificate in ACM")
	// The Secret with the certificate, for a controller that does not use ACM.
	tlsSecret?: _#ObjectName | null
	// Annotations, over those for an internet-facing load balancer.
	annotations?: {[string]: string | null} | null @check(labelKeys)
}

_#Host: =~#"^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.){1,9}[a-z]([a-z0-9-]{0,61}[a-z0-9])?$"# @want(#"a lower-case DNS name such as "prow.example.com", without "https://""#)

// The programs of an installation.
#ComponentName: "hook" | "prow-controller-manager" | "horologium" | "sinker" | "tide" | "crier" | "deck" | "status-reconciler" | "ghproxy" | "artifacts" | "needs-rebase" | "cherrypicker" | "branchprotector" | "rehearse"

// Settings for one of Prow's programs, or for the revival controller.
#Component: {
	// How many run; 0 turns it off.
	replicas?: int32 & >=0 & <=100 | null
	// Its requests and limits. CPU is limited only if you set it.
	size?: #Size | null
	// Further flags.
	args?: [..._#Flag] | null
	// An IAM role of its own, in place of the installation's.
	roleARN?: _#RoleARN | null
	// The Secret with a kubeconfig for each build cluster, if it uses them.
	kubeconfigSecret?: _#ObjectName | null @default("kubeconfigs")
}

_#LoneComponent: #Component & {
	// How many run; 0 turns it off.
	replicas?: int32 & >=0 & <=1 | null @want("a number") @message("replicas of this program do not coordinate, and would each do the work; use 1, or 0 to turn it off")
}

_#Flag: =~#"^--[^\s=]+(?s:=.*)?$"# @want(#"a flag such as "--name=value""#)
