package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

const (
	ecrHost       = "111122223333.dkr.ecr.us-east-2.amazonaws.com"
	ecrRepository = ecrHost + "/" + controller
)

// toLoopback sends every request to one server, whatever host it names.
type toLoopback struct{ *httptest.Server }

func (l toLoopback) RoundTrip(request *http.Request) (*http.Response, error) {
	local := request.Clone(request.Context())
	local.URL.Scheme, local.URL.Host = "http", l.Listener.Addr().String()
	response, err := l.Client().Transport.RoundTrip(local)
	if err == nil {
		response.Request = request
	}
	return response, err
}

func login(password string) string {
	return base64.StdEncoding.EncodeToString([]byte("AWS:" + password))
}

// startECR stands in for ECR's API, and for a registry that has one repository with immutable tags. It returns an empty home folder.
func startECR(t *testing.T) (home string) {
	var tagged atomic.Bool
	images := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refuse := func(status int, code string) { http.Error(w, `{"errors": [{"code": "`+code+`"}]}`, status) }
		switch signature := r.Header.Get("Authorization"); {
		case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".GetAuthorizationToken") && strings.Contains(signature, "Credential=dummy/") && strings.Contains(signature, "/us-east-2/ecr/"):
			_, _ = fmt.Fprintf(w, `{"authorizationData": [{"authorizationToken": %q, "proxyEndpoint": "https://%s", "expiresAt": 4102444800}]}`, login("fresh"), ecrHost)
		case signature != "Basic "+login("fresh"):
			w.Header().Set("WWW-Authenticate", `Basic realm="ecr"`)
			refuse(http.StatusUnauthorized, "UNAUTHORIZED")
		case !strings.HasPrefix(r.URL.Path, "/v2/"+controller+"/"):
			refuse(http.StatusNotFound, "NAME_UNKNOWN")
		case r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, "/manifests/v1.0.0") && tagged.Swap(true):
			refuse(http.StatusBadRequest, "TAG_INVALID")
		default:
			images.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	usual := remote.DefaultTransport
	remote.DefaultTransport = toLoopback{server}
	t.Cleanup(func() { remote.DefaultTransport = usual })

	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	home = t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "DOCKER_CONFIG": home, "XDG_RUNTIME_DIR": home, "XDG_CONFIG_HOME": home, "REGISTRY_AUTH_FILE": "",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_ECR_DISABLE_CACHE": "", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ENDPOINT_URL": server.URL, "AWS_REGION": "eu-west-1", "AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy",
	} {
		t.Setenv(name, value)
	}
	return home
}

func randomRelease(t *testing.T) release {
	r := release{version: "v1.0.0", dist: t.TempDir()}
	written := must(layout.Write(filepath.Join(r.dist, "image"), empty.Index))(t)
	must(0, written.AppendIndex(must(random.Index(64, 1, 2))(t), layout.WithAnnotations(map[string]string{tagAnnotation: r.version})))(t)
	return r
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q", err, want)
	}
}

func TestPushToECR(t *testing.T) {
	home, r := startECR(t), randomRelease(t)
	for _, command := range []string{"may-push", "push", "may-push", "push"} {
		must(0, r.run([]string{command, ecrRepository}))(t)
	}
	pushed := must(remote.Head(must(r.tag(ecrRepository))(t), remote.WithAuthFromKeychain(keychain{})))(t)
	if want := must(must(r.readImage())(t).Digest())(t); pushed.Digest != want {
		t.Errorf("the tag has %s, want %s", pushed.Digest, want)
	}
	if left := must(os.ReadDir(home))(t); len(left) > 0 {
		t.Errorf("signing in left %v in the home folder", left)
	}
	wantError(t, randomRelease(t).push(ecrRepository), "holds another build")
	for _, command := range []string{"may-push", "push"} {
		wantError(t, r.run([]string{command, ecrHost + "/missing"}), "does not exist")
		wantError(t, r.run([]string{command, ecrRepository + ":latest"}), "without a tag")
	}
}

func TestDockersLoginComesSecondForECR(t *testing.T) {
	home, r := startECR(t), randomRelease(t)
	withLogin := func(password string) error {
		config := filepath.Join(home, "config.json")
		return errors.Join(os.WriteFile(config, fmt.Appendf(nil, `{"auths": {%q: {"auth": %q}}}`, ecrHost, login(password)), 0o600), r.push(ecrRepository), os.Remove(config))
	}
	if err := withLogin("expired"); err != nil {
		t.Errorf("with AWS credentials and an old login: %v", err)
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	if err := withLogin("fresh"); err != nil {
		t.Errorf("with only a login: %v", err)
	}
	wantError(t, r.mayPush(ecrRepository), "your AWS credentials could not sign in")
}
