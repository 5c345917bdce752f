// Command lab starts and ends a lab that outlives the command, with its state in .lab/, or plays the demo.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
)

// The kinds of nodes.
const (
	groups    = "groups"
	karpenter = "karpenter"
)

func main() {
	dir := flag.String("dir", "", "folder for the lab's state (default .lab in the checkout)")
	nodes := flag.String("nodes", groups, "what provides the nodes for jobs: "+groups+" or "+karpenter)
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: lab [-dir DIR] [-nodes KIND] up|down|demo")
		flag.PrintDefaults()
	}
	flag.Parse()
	command, ok := map[string]func(dir string) error{
		"up": func(dir string) error { return up(dir, *nodes) }, "down": down, "demo": runDemo,
		superviseCommand: func(dir string) error { return supervise(dir, *nodes) },
	}[flag.Arg(0)]
	if !ok || flag.NArg() != 1 || !slices.Contains([]string{groups, karpenter}, *nodes) {
		flag.Usage()
		os.Exit(2)
	}
	state, err := stateDir(*dir)
	if err == nil {
		err = command(state)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func stateDir(dir string) (string, error) {
	if dir != "" {
		return filepath.Abs(dir)
	}
	root, err := lab.Root()
	return filepath.Join(root, ".lab"), err
}
