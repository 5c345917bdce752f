package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var (
	built = flag.String("built", "", "test this `version` in dist/, and not a release of the programs that `make tools` built")
	host  = platform{runtime.GOOS, runtime.GOARCH}
	temp  string
)

func TestMain(m *testing.M) {
	var err error
	if temp, err = os.MkdirTemp("", "bowsprit-release-"); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(temp) }()
	m.Run()
}

// packageTools saves minutes of cross-compiling. gofmt stands in for the authenticator.
var packageTools = sync.OnceValues(func() (release, error) {
	r := release{version: "v0.0.0", programs: temp, platforms: []platform{host}, source: "..", dist: filepath.Join(temp, "dist")}
	source, err := filepath.Abs(r.source)
	if err := errors.Join(err, os.Mkdir(filepath.Join(temp, host.String()), 0o777),
		os.Symlink(filepath.Join(source, "bin", "bowsprit"), r.program(host, "bowsprit").from),
		os.Symlink(filepath.Join(source, ".tools", "bin", controller), r.program(host, controller).from),
		standIn(r.program(host, authenticator)),
	); err != nil {
		return r, err
	}
	return r, errors.Join(r.writeArchives(), r.writeImage())
})

// standIn puts a small Go program in the place of another. Notices are made from its build information.
func standIn(program file) error {
	root, err := goEnv("GOROOT")
	return errors.Join(err, os.Symlink(filepath.Join(root, "bin", "gofmt"), program.from))
}

func underTest(t *testing.T) release {
	if *built != "" {
		return release{version: *built, source: "..", dist: "../dist"}
	}
	return must(packageTools())(t)
}

// must is called as must(f())(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func in(dir string, cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir = dir
	return cmd
}

// offline gives a program an empty home, no PATH and, where the kernel allows it, no network.
func offline(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	if isolate := []string{"--map-root-user", "--net"}; exec.Command("unshare", append(isolate, "true")...).Run() == nil {
		cmd = exec.Command("unshare", append(isolate, cmd.Args...)...)
	} else {
		t.Log("unshare is not allowed here, so only a dead proxy keeps this offline")
	}
	const dead = "http://127.0.0.1:1"
	cmd.Env = []string{"HOME=" + t.TempDir(), "HTTP_PROXY=" + dead, "HTTPS_PROXY=" + dead, "AWS_EC2_METADATA_DISABLED=true"}
	return cmd
}

func TestFailedPackagingKeepsTheLastResult(t *testing.T) {
	r := release{version: "v1.0.0", programs: t.TempDir(), source: "..", dist: t.TempDir()}
	program := r.program(platform{"plan9", "arm"}, "bowsprit")
	must(0, errors.Join(os.Mkdir(filepath.Dir(program.from), 0o777), standIn(program)))(t)
	var sums []string
	for _, platforms := range []string{"plan9/arm", "plan9/arm", "plan9/arm plan9/missing"} {
		err := r.run(strings.Fields("archives " + platforms))
		if (err != nil) != strings.Contains(platforms, "missing") {
			t.Errorf("packaging %s: %v", platforms, err)
		}
		sums = append(sums, string(must(os.ReadFile(filepath.Join(r.dist, "archives", "SHA256SUMS")))(t)))
	}
	if sums[0] != sums[1] || sums[0] != sums[2] {
		t.Errorf("the checksums changed: %q", sums)
	}
}
