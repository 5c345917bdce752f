package health

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func item(name, state, description, record string) string {
	return fmt.Sprintf(`{"metadata": {"name": %q, "uid": "u", "annotations": {"bowsprit.dev/revivals": %q}}, "spec": {"job": "unit", "type": "periodic"},
"status": {"startTime": "2026-01-01T00:00:00Z", "completionTime": "2026-01-01T00:10:00Z", "state": %q, "description": %q}}`, name, record, state, description)
}

func list(items ...string) string { return "{\"items\": [\n" + strings.Join(items, ",\n") + "\n]}\n" }

func readText(t *testing.T, text string) ([]jobRun, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("runs.js", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return readRuns(t.Context(), "runs.js")
}

func TestOutcomes(t *testing.T) {
	const once = `{"prowJobUID": "u", "revivals": [{"cause": "NodeLost"}]`
	type result struct {
		Outcome  outcome
		LostPods int
	}
	for _, c := range []struct {
		state, description, record string
		want                       []result
	}{
		{"success", "", "", []result{{outcomePassed, 0}}},
		{"success", "", once + "}", []result{{outcomePassed, 1}}},
		{"failure", "Job failed.", once + `, "final": {"cause": "NodeLost"}}`, []result{{outcomeFailed, 1}}},
		{"error", "Pod pending timeout.", "", []result{{outcomeFailed, 0}}},
		{"aborted", "Pod running timeout.", "", []result{{outcomeFailed, 0}}},
		{"error", "Pod got deleted unexpectedly", "", []result{{outcomeLost, 1}}},
		{"error", "Out of revivals", once + `, "final": {"cause": "NodeLost"}}`, []result{{outcomeLost, 2}}},
		{"error", "Job pod was evicted", `{"prowJobUID": "u", "final": {"cause": "DiskLimit"}}`, []result{{outcomeFailed, 0}}},
		{"aborted", "Aborted as the newer version of this job is running.", "", nil},
		{"pending", "", "", nil},
	} {
		runs, err := parseRuns("runs", []byte(list(item("a", c.state, c.description, c.record))))
		var got []result
		for _, run := range runs {
			got = append(got, result{run.Outcome, run.LostPods})
		}
		if err != nil || !cmp.Equal(got, c.want) {
			t.Errorf("%s, %q, %s: got %v (%v), want %v", c.state, c.description, c.record, got, err, c.want)
		}
	}
}

func TestAJobThatWasOnlyTriedIsNoRun(t *testing.T) {
	tried := strings.Replace(item("a", "failure", "", ""), `"annotations": {`, `"annotations": {"bowsprit.dev/trial-of": "unit", `, 1)
	if runs, err := parseRuns("runs", []byte(list(tried, item("b", "failure", "", "")))); err != nil || len(runs) != 1 {
		t.Errorf("got %v (%v), want only b", runs, err)
	}
}

func TestSnapshotsAsPeopleSaveThem(t *testing.T) {
	clean := list(item("a", "success", "", ""), item("b", "failure", "", ""))
	want, err := readText(t, clean)
	if err != nil || len(want) != 2 {
		t.Fatal(want, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	var zipped bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	_, _ = zip.Write([]byte(clean))
	_ = zip.Close()
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\ufeff" + clean, "UTF-16": utf16, "gzip": zipped.String(),
		"script": "var allBuilds = " + strings.TrimSpace(clean) + ";", "kubectl": `{"kind": "List", "metadata": {"items": 1},` + clean[1:],
	} {
		if got, err := readText(t, text); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestBadSnapshots(t *testing.T) {
	good := item("a", "success", "", "")
	for want, text := range map[string]string{
		"runs.js: it is empty":                        " \n",
		"runs.js: it is a web page":                   "<!doctype html>",
		"runs.js:1: it is not a JSON object":          "apiVersion: v1\nitems: []",
		"runs.js: it has no list of items":            "{}",
		"runs.js:3: it is cut short":                  list(good)[:len(good)],
		"runs.js:5: more follows the list":            list(good) + list(good),
		"runs.js:4: invalid character 'x'":            list(good, "x"),
		"runs.js:4: this item is not a ProwJob":       list(good, `{"metadata": {"name": "pod"}}`),
		"runs.js:4: /items/1/spec/job is not what a ": list(good, `{"spec": {"job": 3}}`),
		"runs.js:2: exceeded max depth":               list(`{"x": ` + strings.Repeat("[", 100_000)),
	} {
		if _, err := readText(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	huge := filepath.Join(t.TempDir(), "huge")
	if err := os.WriteFile(huge, nil, 0o666); err != nil || os.Truncate(huge, maxSnapshotBytes+1) != nil {
		t.Fatal("cannot make a sparse file", err)
	}
	if _, err := readRuns(t.Context(), huge); err == nil || !strings.Contains(err.Error(), "over the limit of 1024 MiB") {
		t.Errorf("a huge file gives %v", err)
	}
}

func TestDeckByURL(t *testing.T) {
	deck := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/prowjobs.js" {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = fmt.Fprint(w, list(item("a", "success", "", "")))
	}))
	defer deck.Close()
	for _, address := range []string{deck.URL, deck.URL + "/prowjobs.js?org=acme"} {
		if runs, err := readRuns(t.Context(), address); err != nil || len(runs) != 1 {
			t.Errorf("%s: got %v, %v", address, runs, err)
		}
	}
	_, err := readRuns(t.Context(), strings.Replace(deck.URL, "//", "//me:hunter2@", 1)+"/other")
	if err == nil || !strings.Contains(err.Error(), "502 Bad Gateway") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a failing Deck gives %v", err)
	}
}
