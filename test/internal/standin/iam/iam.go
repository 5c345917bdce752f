// Package iam is a stand-in for IAM. It holds each pod to the policy that the generated module gives its service account.
package iam

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Authority judges calls by the module as it is on disk, as if every change were applied at once.
type Authority struct {
	// Module is the path of fleet.json. While there is no such file, every call is allowed.
	Module string

	mu     sync.Mutex
	denied []error
}

// Module has the parts of fleet.json that the stand-ins read.
type Module struct {
	Account string
	Roles   map[string]struct {
		Cluster, Namespace string
		Accounts           []string
		Policy             struct{ Statement []statement }
	}
	Access map[string]struct {
		Cluster, Role string
		Groups        []string
	}
}

// Load reads the module.
func (a *Authority) Load() (module Module, _ error) {
	data, err := os.ReadFile(a.Module)
	if err != nil {
		return module, err
	}
	return module, json.Unmarshal(data, &module)
}

const podKey = "pod:"

// Key is the access key of a service account's pods. Any other key is an administrator's.
func Key(cluster, namespace, account string) string {
	return podKey + strings.Join([]string{cluster, namespace, account}, ":")
}

// Request is what a call asks for.
type Request struct {
	Action, Resource string
	// Tags are the resource's.
	Tags map[string]string
}

var credential = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/`)

// Check returns an error for a call that the caller's policy does not allow. A nil Authority allows all.
func (a *Authority) Check(call *http.Request, request Request) error {
	signed := credential.FindStringSubmatch(call.Header.Get("Authorization"))
	if a == nil || signed == nil || !strings.HasPrefix(signed[1], podKey) {
		return nil
	}
	key, region := signed[1], signed[2]
	module, err := a.Load()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	facts := map[string]string{"aws:RequestedRegion": region}
	for tag, value := range request.Tags {
		facts["aws:ResourceTag/"+tag] = value
	}
	for _, role := range module.Roles {
		isCallers := slices.ContainsFunc(role.Accounts, func(account string) bool { return Key(role.Cluster, role.Namespace, account) == key })
		if isCallers && allows(role.Policy.Statement, request, facts) {
			return nil
		}
	}
	err = errors.Join(fmt.Errorf("%s is not authorized to perform %s on %s", key, request.Action, request.Resource), err)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.denied = append(a.denied, err)
	return err
}

// TakeDenials returns those since it was last called. Most programs only log one, so tests should want none.
func (a *Authority) TakeDenials() []error {
	a.mu.Lock()
	defer a.mu.Unlock()
	denied := a.denied
	a.denied = nil
	return denied
}
