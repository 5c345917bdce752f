package workload

import (
	"maps"
	"path/filepath"
	"strings"
)

// This file and adapt.go hold everything that differs between a container in a real cluster and
// its process in the lab.

// Program is the binary that stands for an image.
type Program struct {
	Path string
	// Env is what the image itself would set.
	Env []string
	// Ports maps each flag that names a port to its default, as in "8081" or ":8081". The process
	// gets a free port instead, and probes and Services are led to it.
	Ports map[string]string
	// FixedPort is a port that no flag moves. Only one process on the machine can have it.
	FixedPort int
	// GitHub maps each flag that names GitHub's API to its default, so that it can be pointed at the
	// stand-in even when the Deployment leaves it out.
	GitHub map[string]string
}

// Programs maps the last path element of an image, without its tag, to a program.
type Programs map[string]Program

const gitHubAPI = "https://api.github.com"

// ProwPrograms describes Prow's binaries in bin. deckData holds the files that Deck's image has.
func ProwPrograms(bin, deckData string) Programs {
	instrumentation := map[string]string{"metrics-port": "9090", "pprof-port": "6060", "health-port": "8081"}
	server := map[string]string{"port": "8888"}
	maps.Copy(server, instrumentation)
	client := map[string]string{"github-endpoint": gitHubAPI, "github-graphql-endpoint": gitHubAPI + "/graphql"}

	programs := Programs{
		"branchprotector":         {GitHub: client},
		"cherrypicker":            {Ports: server, GitHub: client},
		"needs-rebase":            {Ports: server, GitHub: client},
		"crier":                   {Ports: instrumentation, GitHub: client},
		"deck":                    {Ports: instrumentation, GitHub: client, FixedPort: 8080, Env: []string{"KO_DATA_PATH=" + deckData}},
		"ghproxy":                 {Ports: server, GitHub: map[string]string{"upstream": gitHubAPI}},
		"hook":                    {Ports: server, GitHub: client},
		"horologium":              {Ports: instrumentation},
		"prow-controller-manager": {Ports: instrumentation, GitHub: client},
		"sinker":                  {Ports: instrumentation},
		"status-reconciler":       {Ports: instrumentation, GitHub: client},
		"tide":                    {Ports: server, GitHub: client},
	}
	for name, program := range programs {
		program.Path = filepath.Join(bin, name)
		programs[name] = program
	}
	return programs
}

// Controller describes bowsprit-controller. Its commands have different flags, so only those that a Deployment gives are moved.
func Controller(bin string) Program {
	return Program{
		Path:  filepath.Join(bin, "bowsprit-controller"),
		Ports: map[string]string{"metrics-address": "", "health-address": "", "webhook-address": "", "address": ""},
	}
}

// forImage must agree with the expression in the cluster package's stages.yaml.
func (p Programs) forImage(image string) (Program, bool) {
	image, _, _ = strings.Cut(image, "@")
	name, _, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	program, ok := p[name]
	return program, ok
}
