package clusters

// Prow itself runs here.
clusters: service: {
	role:    "service"
	version: "1.36"
	region:  "us-east-2"
}
