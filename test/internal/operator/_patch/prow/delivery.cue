// All that differs in the lab is in this file and in clusters/trusted.cue.
package prow

// The lab fills in its folder, and the commit of what stands for Prow's repository.
_lab: "LAB_DIR"

delivery: repoURL: "file://\(_lab)/example/fleet"
installation: crd: {repoURL: "file://\(_lab)/prow", revision: "PROW_COMMIT"}

// Each program has only its own group's rights on the build cluster, so that a missing one shows.
for name in ["prow-controller-manager", "sinker", "crier", "deck"] {
	installation: components: (name): kubeconfigSecret: "kubeconfigs-\(name)"
}
revival: controller: kubeconfigSecret: "kubeconfigs-revival"

// The defaults are a minute and an hour.
config: horologium: tick_interval: "2s"
config: sinker: resync_period:     *"2s" | string
