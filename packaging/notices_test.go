package main

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

func checkNotices(t *testing.T, dir string, subjects ...string) {
	t.Helper()
	text := string(must(os.ReadFile(filepath.Join(dir, noticesFile)))(t))
	for _, subject := range append(subjects, "Go and its standard library") {
		if !strings.Contains(text, "\n==== "+subject) {
			t.Errorf("the notices lack %s", subject)
		}
	}
}

var moduleCache = fstest.MapFS{
	"example.com/!big@v1.0.0/License.txt":      {Data: []byte("big terms")},
	"example.com/!big@v1.0.0/NOTICE":           {Data: []byte("big notice")},
	"example.com/!big@v1.0.0/forked/x/LICENSE": {Data: []byte("copied terms")},
	"example.com/!big@v1.0.0/licenses.go":      {Data: []byte("code")},
	"example.com/!big@v1.0.0/testdata/LICENSE": {Data: []byte("fixture")},
	"example.com/fork@v1.2.0/LICENSES/MIT.txt": {Data: []byte("fork's terms")},
	"example.com/bare@v1.0.0/NOTICE":           {Data: []byte("no licence")},
	"example.com/bare@v1.0.0/forked/x/LICENSE": {Data: []byte("another's terms")},
}

func TestNoticesHaveEachModulesTermsOnce(t *testing.T) {
	big := &debug.Module{Path: "example.com/Big", Version: "v1.0.0"}
	replaced := &debug.Module{Path: "example.com/old", Version: "v1.0.0", Replace: &debug.Module{Path: "example.com/fork", Version: "v1.2.0"}}
	got := string(must(moduleNotices(moduleCache, []*debug.Module{replaced, big, big}))(t))
	const want = "==== example.com/Big@v1.0.0 ==== ---- License.txt ---- big terms ---- NOTICE ---- big notice ---- forked/x/LICENSE ---- copied terms " +
		"==== example.com/fork@v1.2.0 ==== ---- LICENSES/MIT.txt ---- fork's terms"
	if strings.Join(strings.Fields(got), " ") != want {
		t.Errorf("the notices are:\n%s", got)
	}
}

func TestNoticesNameEveryModuleWithoutALicence(t *testing.T) {
	_, err := moduleNotices(moduleCache, []*debug.Module{
		{Path: "example.com/bare", Version: "v1.0.0"}, {Path: "example.com/gone", Version: "v1.0.0"},
		{Path: "example.com/local", Replace: &debug.Module{Path: "../local", Version: "(devel)"}},
	})
	for _, want := range []string{"bare@v1.0.0: it has no LICENSE", "gone@v1.0.0: reading the module cache", "../local@(devel): it is not from the module cache"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q: %v", want, err)
		}
	}
}
