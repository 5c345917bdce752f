package jobs

presubmits: "pull-gizmo-test": command: ["make", "test"]
