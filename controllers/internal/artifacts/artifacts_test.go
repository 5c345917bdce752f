package artifacts

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gocloud.dev/blob/memblob"
)

func TestBrowsing(t *testing.T) {
	bucket := memblob.OpenBucket(nil)
	for key, text := range map[string]string{"logs/job/1/build-log.txt": "ok", "logs/job/1/<b>.html": "<script>", "prow-state/tide-history.json": "{}"} {
		if err := bucket.WriteAll(t.Context(), key, []byte(text), nil); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]struct {
		status int
		body   string
	}{
		"/":                                                       {http.StatusOK, ""},
		"/artifacts/b/logs/job/1/":                                {http.StatusOK, "&lt;b&gt;.html"},
		"/artifacts/b/logs/job/1/build-log.txt":                   {http.StatusOK, "ok"},
		"/artifacts/b/logs/job/2/":                                {http.StatusNotFound, ""},
		"/artifacts/other/logs/job/1/":                            {http.StatusNotFound, ""},
		"/artifacts/b/prow-state/":                                {http.StatusNotFound, ""},
		"/artifacts/b/prow-state/tide-history.json":               {http.StatusNotFound, ""},
		"/artifacts/b/logs/%2e%2e/prow-state/tide-history.json":   {http.StatusNotFound, ""},
		"/artifacts/b/%2e%2e/%2e%2e/prow-state/tide-history.json": {http.StatusNotFound, ""},
	} {
		got := httptest.NewRecorder()
		Handler("b", bucket).ServeHTTP(got, httptest.NewRequest(http.MethodGet, path, nil))
		if got.Code != want.status || !strings.Contains(got.Body.String(), want.body) {
			t.Errorf("%s: got %d %q, want %+v", path, got.Code, got.Body, want)
		}
		if want.body != "" && !strings.HasPrefix(got.Header().Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%s is served outside a sandbox", path)
		}
	}
}
