package labtest

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
)

// Send makes one request, and returns the reply's body. Any status but 200 is an error.
func Send(t testing.TB, method, url string, header http.Header, body string) (string, error) {
	request, err := http.NewRequestWithContext(Context(t), method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	maps.Copy(request.Header, header)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %.500s", response.Status, reply)
	}
	return string(reply), errors.Join(err, response.Body.Close())
}
