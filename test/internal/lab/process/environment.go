package process

import (
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
)

// deadEnd is the address of a server of ours that answers 404 to everything. Clients give up on that
// at once, where they would retry a closed port.
var deadEnd = sync.OnceValue(func() string {
	return httptest.NewServer(http.NotFoundHandler()).Listener.Addr().String()
})

// Environment returns a process's whole environment. Later entries win, so extra can point the
// proxies and AWS at the lab's own servers but cannot lift the guards.
func Environment(home string, extra []string) []string {
	defaults := []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + home,
		"TMPDIR=" + home,
		"HTTP_PROXY=http://" + deadEnd(),
		"HTTPS_PROXY=http://" + deadEnd(),
		"AWS_ENDPOINT_URL=http://" + deadEnd(),
		"AWS_ACCESS_KEY_ID=lab",
		"GIT_CONFIG_NOSYSTEM=1",
	}
	// Prow and the AWS SDK would otherwise ask the cloud metadata address for credentials.
	guards := []string{
		"STORAGE_EMULATOR_HOST=" + deadEnd(),
		"GCE_METADATA_HOST=" + deadEnd(),
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_SECRET_ACCESS_KEY=lab",
		"NO_PROXY=127.0.0.1,localhost",
	}
	return slices.Concat(defaults, extra, guards)
}
