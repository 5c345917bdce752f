package prow

// `bowsprit check` holds every job to the built-in rules, and to the fleet's own.
rules: trustedFolders: ["jobs/example/infra"]

rules: custom: "periodics-are-decorated": {
	reason: "Nobody watches a periodic run, so its log must be uploaded."
	fix:    "Set decorate: true."
	#job:   _
	#holds: #job.kind != "periodic" || #job.decorate
}

// TestGrid cannot read S3. A real fleet would copy its logs to Google's storage for it.
rules: baseline: "setting-served": testgrid: settings: true
