// Package aws runs the generated module with the real OpenTofu and AWS provider: against their own mock, and against moto.
package aws

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
)

var must = labtest.Must

// prefix has OpenTofu, the provider and moto. It is empty if they are missing.
var prefix string

const isolated = "BOWSPRIT_ISOLATED"

func TestMain(m *testing.M) {
	flag.Parse()
	root, err := lab.Root()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(root, ".tools", "tofu", "bin", "tofu")); err != nil || testing.Short() {
		m.Run()
		return
	}
	prefix = filepath.Join(root, ".tools", "tofu")
	if os.Getenv(isolated) == "" {
		os.Exit(runIsolated())
	}
	if err := raiseLoopback(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// runIsolated runs the tests again in a network namespace, since the provider makes up host names of its own.
func runIsolated() (exitCode int) {
	again := exec.Command("/proc/self/exe", os.Args[1:]...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), isolated+"=1"), os.Stdout, os.Stderr
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := again.Run(); err != nil {
		log.Print(err)
		return 1
	}
	return 0
}

func raiseLoopback() error {
	socket, socketErr := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	request, err := unix.NewIfreq("lo")
	if err := errors.Join(socketErr, err); err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}

// shell runs programs in a folder, which is also their home.
type shell struct {
	*testing.T
	dir string
	env []string
}

func newShell(t *testing.T) *shell {
	if prefix == "" {
		t.Skip("needs OpenTofu, which `make tofu` installs, and does not run with -short")
	}
	t.Parallel()
	s := &shell{T: t, dir: t.TempDir()}
	// Without the override, each command would hash the provider's 1.3 GB.
	settings := fmt.Sprintf("provider_installation {\n  dev_overrides { \"hashicorp/aws\" = %q }\n}\n", s.provider())
	s.env = []string{"CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=-no-color", "TF_CLI_CONFIG_FILE=" + s.write("tofurc", settings), "TMPDIR=" + os.TempDir()}
	return s
}

func (s *shell) provider() string {
	found, _ := filepath.Glob(filepath.Join(prefix, "plugins", "*", "hashicorp", "aws", "*", "*"))
	if len(found) != 1 {
		s.Fatalf("%s has the providers %v", prefix, found)
	}
	return found[0]
}

// write makes a file outside the folder.
func (s *shell) write(name, text string) (path string) {
	path = filepath.Join(s.TempDir(), name)
	must(s, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (s *shell) tofu(more []string, args ...string) (string, error) {
	cmd := exec.CommandContext(s.Context(), filepath.Join(prefix, "bin", "tofu"), args...)
	cmd.Dir, cmd.Env = s.dir, process.Environment(s.dir, slices.Concat(s.env, more))
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("tofu %v: %w\n%s", args, err, output)
	}
	return string(output), err
}

func (s *shell) mustTofu(args ...string) string {
	s.Helper()
	output, err := s.tofu(nil, args...)
	must(s, err)
	return output
}
