package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Administrators, which include the control plane and Argo CD, are not recorded.
const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- {level: Metadata, userGroups: ["system:serviceaccounts"]}
- {level: Metadata, users: [impersonator]}
`

// Request is a call to the API server for a resource.
type Request struct {
	User, Verb, Namespace, Name string
	// Resource includes any subresource, as in pods/log.
	Resource string
	Denied   bool
	// Selected means that it had a label or field selector.
	Selected bool
	DryRun   bool
}

func (r Request) String() string {
	return fmt.Sprintf("%s: %s %s in namespace %q", r.User, r.Verb, r.Resource, r.Namespace)
}

type auditUser struct{ Username string }

type auditEvent struct {
	AuditID, Verb, RequestURI string
	User, ImpersonatedUser    *auditUser
	ObjectRef                 *struct{ Resource, Subresource, Namespace, Name string }
	Annotations               map[string]string
}

// Requests returns, in order, what service accounts and users of KubeconfigAs have asked for.
func (c *Cluster) Requests() ([]Request, error) {
	file, err := os.Open(filepath.Join(c.opts.Dir, auditLogFile))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	var requests []Request
	seen := map[string]bool{} // A watch is logged at its start and at its end.
	for decoder := json.NewDecoder(file); ; {
		var event auditEvent
		// The last line may be half written.
		if err := decoder.Decode(&event); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return requests, nil
		} else if err != nil {
			return nil, err
		}
		if event.ObjectRef == nil || seen[event.AuditID] {
			continue
		}
		seen[event.AuditID] = true
		if event.ImpersonatedUser != nil {
			event.User = event.ImpersonatedUser
		}
		requests = append(requests, Request{
			User: event.User.Username, Verb: event.Verb,
			Namespace: event.ObjectRef.Namespace, Name: event.ObjectRef.Name,
			Resource: path.Join(event.ObjectRef.Resource, event.ObjectRef.Subresource),
			Denied:   event.Annotations["authorization.k8s.io/decision"] == "forbid",
			Selected: strings.Contains(event.RequestURI, "Selector="),
			DryRun:   strings.Contains(event.RequestURI, "dryRun="),
		})
	}
}

// Denied returns each distinct request that RBAC refused. Most programs only log a missing
// permission and stay healthy, so tests should check that this is empty.
func (c *Cluster) Denied() ([]Request, error) {
	requests, err := c.Requests()
	var denied []Request
	for _, request := range requests {
		if request.Denied && !slices.Contains(denied, request) {
			denied = append(denied, request)
		}
	}
	return denied, err
}
