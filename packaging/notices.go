package main

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

const (
	noticesFile = "THIRD_PARTY_NOTICES"
	ourModule   = "github.com/bowsprit-ci/bowsprit"

	noticesHeading = `Bowsprit includes the following software, each under the terms below its name.
"go mod download MODULE@VERSION" gets the source of a module.
`
)

var (
	licenceName = regexp.MustCompile(`(?i)^(\w+[-_])*((un)?licen[cs]es?|copying)([-_.].*)?$`)
	noticeName  = regexp.MustCompile(`(?i)^(notices?|patents|copyright)([-_.].*)?$`)
	// codeName tells a file such as licenses.go from a licence.
	codeName = regexp.MustCompile(`\.(go|json|ya?ml|proto|sh|py|tmpl)$`)
)

// noticesFor returns the licences and notices of Go, and of each module that is linked into the programs.
func noticesFor(programs ...file) (file, error) {
	var modules []*debug.Module
	for _, program := range programs {
		build, err := buildinfo.ReadFile(program.from)
		if err != nil {
			return file{}, err
		}
		modules = append(modules, build.Deps...)
		if build.Main.Path != "" && build.Main.Path != ourModule {
			modules = append(modules, &build.Main)
		}
	}
	root, rootErr := goEnv("GOROOT")
	cache, cacheErr := goEnv("GOMODCACHE")
	if err := errors.Join(rootErr, cacheErr); err != nil {
		return file{}, err
	}
	licence, err := os.ReadFile(filepath.Join(root, "LICENSE"))
	if err != nil {
		return file{}, fmt.Errorf("the licence of Go: %w", err)
	}
	text, err := moduleNotices(os.DirFS(cache), modules)
	return file{name: noticesFile, data: fmt.Appendf(nil, "%s\n==== Go and its standard library ====\n\n%s%s", noticesHeading, licence, text)}, err
}

// moduleNotices names every module that has no licence, and not only the first.
func moduleNotices(cache fs.FS, modules []*debug.Module) (text []byte, err error) {
	linked := map[string]*debug.Module{}
	for _, m := range modules {
		if m.Replace != nil {
			m = m.Replace
		}
		linked[m.Path+"@"+m.Version] = m
	}
	for _, name := range slices.Sorted(maps.Keys(linked)) {
		terms, problem := readTerms(cache, linked[name])
		if problem != nil {
			err = errors.Join(err, fmt.Errorf("no notice can be made for %s: %w", name, problem))
		}
		text = fmt.Appendf(text, "\n==== %s ====\n%s", name, terms)
	}
	return text, err
}

// readTerms also looks below a module's top, where code that it has copied keeps its own licence.
func readTerms(cache fs.FS, m *debug.Module) (text []byte, err error) {
	escapedPath, pathErr := module.EscapePath(m.Path)
	escapedVersion, versionErr := module.EscapeVersion(m.Version)
	if err := errors.Join(pathErr, versionErr); err != nil {
		return nil, fmt.Errorf("it is not from the module cache: %w", err)
	}
	top, licensed := escapedPath+"@"+escapedVersion, false
	err = fs.WalkDir(cache, top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("reading the module cache: %w", err)
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.IsDir() || codeName.MatchString(name):
			return nil
		}
		name, dir := strings.TrimPrefix(name, top+"/"), path.Dir(name)
		isLicence := licenceName.MatchString(entry.Name()) || dir == top+"/LICENSES"
		if !isLicence && !noticeName.MatchString(entry.Name()) {
			return nil
		}
		licensed = licensed || isLicence && (dir == top || dir == top+"/LICENSES")
		data, err := fs.ReadFile(cache, path.Join(top, name))
		text = fmt.Appendf(text, "\n---- %s ----\n\n%s\n", name, data)
		return err
	})
	if err == nil && !licensed {
		err = errors.New("it has no LICENSE or COPYING file at its top")
	}
	return text, err
}

func goEnv(name string) (string, error) {
	out, err := exec.Command("go", "env", name).Output()
	if err != nil {
		return "", fmt.Errorf("go env %s: %w", name, err)
	}
	return strings.TrimSpace(string(out)), nil
}
