// What differs in the lab from the workspace that the install page makes, and the settings that call for each added program.
package prow

for name in ["hook", "prow-controller-manager", "sinker", "crier", "deck"] {
	installation: components: (name): kubeconfigSecret: *"kubeconfigs-\(name)" | string
}
revival: controller: kubeconfigSecret: "kubeconfigs-revival"
installation: components: {hook: replicas: 1, deck: replicas: 1}
monitoring: {}

config: {
	"branch-protection": orgs: example: {protect: true, required_status_checks: contexts: ["fleet-check"]}
	deck: default_rerun_auth_configs: [{rerun_auth_configs: allow_anyone: true}]
	slack_reporter_configs: "*": {channel: "ci", job_types_to_report: ["postsubmit"], job_states_to_report: ["failure"]}
}
plugins: {
	plugins: "example/app": plugins: ["config-updater"]
	external_plugins: example: [{name: "needs-rebase"}, {name: "cherrypicker"}]
	config_updater: maps: "settings.txt": {name: "settings", clusters: {default: ["prow"], "eks-prow-build-cluster": ["test-pods"]}}
}
