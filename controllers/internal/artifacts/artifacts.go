// Package artifacts lets people browse the files that jobs have uploaded.
package artifacts

import (
	"net/http"
	"path"
	"strings"

	"gocloud.dev/blob"

	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Handler serves the bucket under names.ArtifactsPath and its name, which is where Deck's links lead.
func Handler(name string, bucket *blob.Bucket) http.Handler {
	top := names.ArtifactsPath + name + "/"
	files := http.StripPrefix(top, http.FileServerFS(bucket))
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(http.ResponseWriter, *http.Request) {}) // For probes and the load balancer.
	mux.HandleFunc("GET "+top, func(w http.ResponseWriter, r *http.Request) {
		if key := path.Clean("/" + strings.TrimPrefix(r.URL.Path, top)); strings.HasPrefix(key+"/", "/"+names.StateFolder+"/") {
			http.NotFound(w, r)
			return
		}
		// A pull request writes these, and they share Deck's host. This way a page among them cannot act as its reader.
		w.Header().Set("Content-Security-Policy", "sandbox allow-scripts")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		files.ServeHTTP(w, r)
	})
	return mux
}
