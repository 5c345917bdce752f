package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace/scaffold"
	"github.com/bowsprit-ci/bowsprit/internal/offline"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

const repositoryRoot = "../../.."

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bowsprit": main})
}

// The real programs, at the versions in their modules.
var tools = map[string]func() (string, error){
	"cue":         goTool("cue", ".", "cuelang.org/go/cmd/cue"),
	"checkconfig": goTool("checkconfig", ".", "sigs.k8s.io/prow/cmd/checkconfig"),
	"actionlint":  goTool("actionlint", "test/tools/actionlint", "github.com/rhysd/actionlint/cmd/actionlint"),
	"promql":      goTool("promql", "test/tools/promql", "."),
}

// goTool builds as tools.mk does. `go tool` ignores the compiler's flags in GOFLAGS, and would compile Prow a second time.
func goTool(name, module, pkg string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		path, err := filepath.Abs(filepath.Join(repositoryRoot, ".tools", "bin", name))
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
			return "", err
		}
		if out, err := exec.Command("go", "-C", filepath.Join(repositoryRoot, module), "run", "-exec", "install", pkg, path).CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
		}
		return path, nil
	})
}

// run runs bowsprit or one of the tools in dir, and fails the test if it fails.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	if tool, ok := tools[program]; ok {
		var err error
		if program, err = tool(); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), offline.Env)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", filepath.Base(program), strings.Join(args, " "), err, out)
	}
	return string(out)
}

// initWorkspace lays files over a new workspace that has no sample jobs.
func initWorkspace(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	run(t, root, "bowsprit", "init", "--empty", ".")
	writeTree(t, root, files)
	return root
}

// createEmpty makes a workspace with no sample jobs, and does not generate it. It names an image, so that check has nothing to say.
func createEmpty(root string) error {
	_, err := scaffold.Create(root, scaffold.Options{})
	return errors.Join(err, writeFile(filepath.Join(root, "prow", "image.cue"), "package prow\n\ncontrollerImage: *\"example.com/bowsprit-controller:v1\" | _\n"))
}

var checkconfigArgs = []string{
	"--config-path=generated/prow/config.yaml", "--job-config-path=generated/prow/jobs", "--plugin-config=generated/prow/plugins.yaml",
}

// TestCommands runs scripts that start from an empty folder.
func TestCommands(t *testing.T) {
	testscript.Run(t, scriptParams("testdata/commands", func(*testscript.Env) error { return nil }))
}

func TestMistakes(t *testing.T) { runOverEmptyWorkspace(t, "testdata/mistakes") }

// runOverEmptyWorkspace runs scripts whose files are laid over an empty workspace.
func runOverEmptyWorkspace(t *testing.T, dir string) {
	empty := t.TempDir()
	if err := createEmpty(empty); err != nil {
		t.Fatal(err)
	}
	files := readTree(t, empty)
	testscript.Run(t, scriptParams(dir, func(env *testscript.Env) error {
		for name, data := range files {
			name = filepath.Join(env.WorkDir, name)
			if _, err := os.Stat(name); err == nil {
				continue
			}
			if err := writeFile(name, data); err != nil {
				return err
			}
		}
		return nil
	}))
}

func scriptParams(dir string, setup func(*testscript.Env) error) testscript.Params {
	commands := map[string]func(*testscript.TestScript, bool, []string){"exits": scriptExits, "append": scriptAppend, "replace": scriptReplace}
	for name, tool := range tools {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			path, err := tool()
			ts.Check(err)
			if err := ts.Exec(path, args...); (err != nil) != negated {
				ts.Fatalf("%s: error %v, and want one: %v", name, err, negated)
			}
		}
	}
	return testscript.Params{
		Dir: dir, UpdateScripts: *update, RequireExplicitExec: true, Cmds: commands,
		Setup: func(env *testscript.Env) error {
			env.Vars = slices.Concat(env.Vars, offline.Env, []string{"CUE_CACHE_DIR=" + filepath.Join(env.WorkDir, ".tmp", "cue")})
			return setup(env)
		},
	}
}

// exits CODE PROGRAM ARG... wants that exit code.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}

// append FILE LINE
func scriptAppend(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(writeFile(ts.MkAbs(args[0]), ts.ReadFile(args[0])+args[1]+"\n"))
}

// replace FILE OLD NEW fails if the file lacks OLD.
func scriptReplace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(writeFile(ts.MkAbs(args[0]), strings.ReplaceAll(text, args[1], args[2])))
}

func writeFile(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(text), 0o666)
}

func writeTree(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := writeFile(filepath.Join(dir, name), text); err != nil {
			t.Fatal(err)
		}
	}
}

func readTree(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
