// Command packaging turns built programs into a release's archives and image. release.mk runs it.
// The same programs always give the same bytes.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// release is what goes in.
type release struct {
	version string
	// programs has a folder OS_ARCH for each platform.
	programs  string
	platforms []platform
	// source is the top of the checkout, and dist gets the results.
	source, dist string
}

type platform struct{ os, arch string }

func (p platform) String() string { return p.os + "_" + p.arch }

func (r release) program(p platform, name string) file {
	return file{name: name, from: filepath.Join(r.programs, p.String(), name), executable: true}
}

func main() {
	var r release
	flag.StringVar(&r.version, "version", "", "the release, such as v1.2.3")
	flag.StringVar(&r.programs, "programs", "", "the folder of built programs")
	flag.StringVar(&r.source, "source", "..", "the top of the checkout")
	flag.StringVar(&r.dist, "dist", "../dist", "the folder for the results")
	flag.Parse()
	if err := r.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "packaging:", err)
		os.Exit(1)
	}
}

func (r release) run(args []string) error {
	usage := errors.New("give -version, and then archives OS/ARCH..., image OS/ARCH..., may-push REPOSITORY or push REPOSITORY")
	if r.version == "" || len(args) < 2 {
		return usage
	} else if args[0] == "push" {
		return r.push(args[1])
	} else if args[0] == "may-push" {
		return r.mayPush(args[1])
	}
	for _, arg := range args[1:] {
		system, arch, ok := strings.Cut(arg, "/")
		if !ok {
			return usage
		}
		r.platforms = append(r.platforms, platform{system, arch})
	}
	switch args[0] {
	case "archives":
		return r.writeArchives()
	case "image":
		return r.writeImage()
	}
	return usage
}
