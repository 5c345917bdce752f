// Package eks is a stand-in for the calls by which a command learns who it is, where a cluster is, and who may enter it.
package eks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"

	"k8s.io/client-go/rest"

	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

// Account is the example's.
const Account = "111122223333"

// Server answers for EKS and STS. Its access entries are those of the module.
type Server struct {
	*httptest.Server
	clusters sync.Map
	// Revoked has the names of roles whose access entries are gone.
	Revoked sync.Map
}

// Start serves the API on loopback until Close.
func Start(authority *iam.Authority) *Server {
	s, mux := &Server{}, http.NewServeMux()
	mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, _ *http.Request) {
		module, _ := authority.Load() // A fleet need not have one.
		_, _ = fmt.Fprintf(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>%s</Account></GetCallerIdentityResult></GetCallerIdentityResponse>", cmp.Or(module.Account, Account))
	})
	mux.HandleFunc("GET /clusters/{name}", func(w http.ResponseWriter, r *http.Request) {
		cluster, _ := s.clusters.Load(r.PathValue("name"))
		reply(w, "cluster", cluster)
	})
	mux.HandleFunc("GET /clusters/{name}/access-entries/{role}", func(w http.ResponseWriter, r *http.Request) {
		var found any
		module, _ := authority.Load()
		for _, entry := range module.Access {
			_, isRevoked := s.Revoked.Load(path.Base(entry.Role))
			if entry.Cluster == r.PathValue("name") && entry.Role == r.PathValue("role") && !isRevoked {
				found = map[string]any{"kubernetesGroups": entry.Groups}
			}
		}
		reply(w, "accessEntry", found)
	})
	s.Server = httptest.NewServer(mux)
	return s
}

// Add makes a cluster known.
func (s *Server) Add(name, region string, config *rest.Config) {
	s.clusters.Store(name, map[string]any{
		"arn": "arn:aws:eks:" + region + ":" + Account + ":cluster/" + name, "endpoint": config.Host, "certificateAuthority": map[string]any{"data": config.CAData},
	})
}

func reply(w http.ResponseWriter, key string, found any) {
	if found == nil {
		w.Header().Set("X-Amzn-Errortype", "ResourceNotFoundException")
		w.WriteHeader(http.StatusNotFound)
	}
	_ = json.NewEncoder(w).Encode(map[string]any{key: found}) // A failure means that the client has gone.
}
