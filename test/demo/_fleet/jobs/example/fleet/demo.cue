package jobs

// Nothing would end it.
presubmits: "pull-fleet-check": always_run: false
