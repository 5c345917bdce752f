// Package actions stands in for GitHub Actions in tests. It runs a workflow's own commands, and
// leaves out the actions that it uses.
package actions

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// Step is a step of a workflow.
type Step struct {
	Name, If, Run, Uses string
	Env                 map[string]string
	With                struct{ Ref, Repository string }
}

// ReadSteps takes a composite action, or a workflow, whose jobs it joins in the order of their names.
func ReadSteps(t *testing.T, name string) []Step {
	type steps struct{ Steps []Step }
	var file struct {
		Runs steps
		Jobs map[string]steps
	}
	data, err := os.ReadFile(name)
	if err == nil {
		err = yaml.Unmarshal(data, &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	all := file.Runs.Steps
	for _, job := range slices.Sorted(maps.Keys(file.Jobs)) {
		all = append(all, file.Jobs[job].Steps...)
	}
	return all
}

// Runner is a machine that has checked out Workspace.
type Runner struct {
	Workspace, Temp string
	Env             []string
	// Expressions replaces those in the steps' variables.
	Expressions *strings.Replacer
}

// NewRunner adds GitHub's variables to env.
func NewRunner(t *testing.T, workspace string, env []string) *Runner {
	temp := t.TempDir()
	return &Runner{workspace, temp, slices.Concat(env, []string{
		"RUNNER_TEMP=" + temp, "GITHUB_STEP_SUMMARY=" + filepath.Join(temp, "summary"), "GITHUB_PATH=" + filepath.Join(temp, "path"), "GITHUB_REF_NAME=main",
		"GITHUB_OUTPUT=" + filepath.Join(temp, "output"),
	}), strings.NewReplacer("${{ github.token }}", "token")}
}

// Run runs a file under .github/, and returns the names of the steps that fail.
func (r *Runner) Run(t *testing.T, file string) (failed []string, log string) {
	for _, step := range ReadSteps(t, filepath.Join(r.Workspace, ".github", file)) {
		if step.Run == "" || failed != nil && !strings.Contains(step.If, "!cancelled()") {
			continue
		}
		cmd := exec.CommandContext(t.Context(), "bash", "-e", "-c", step.Run)
		cmd.Dir, cmd.Env = r.Workspace, slices.Clone(r.Env)
		for name, value := range step.Env {
			cmd.Env = append(cmd.Env, name+"="+r.Expressions.Replace(value))
		}
		out, err := cmd.CombinedOutput()
		log += string(out)
		if err != nil {
			failed = append(failed, step.Name)
		}
	}
	return failed, log
}
