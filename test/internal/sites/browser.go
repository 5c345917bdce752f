package sites

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"os/exec"
	"regexp"

	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

// Manifest has the parts of an App's manifest that tests read.
type Manifest struct {
	RedirectURL string   `json:"redirect_url"`
	Events      []string `json:"default_events"`
}

// MakeApp runs `bowsprit connect github`, and plays the browser: it reads the form, and comes back as GitHub would send it.
func MakeApp(cmd *exec.Cmd, api *github.Server) (manifest Manifest, _ error) {
	var complaints bytes.Buffer
	cmd.Env, cmd.Stderr = append(cmd.Env, "GITHUB_API_URL="+api.URL()), &complaints
	output, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		return manifest, err
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	if err = visit(regexp.MustCompile(`http://\S+`).FindString(line), &manifest); err != nil {
		_ = cmd.Process.Kill() // It may have ended.
	}
	if err = errors.Join(err, cmd.Wait()); err != nil {
		return manifest, fmt.Errorf("%w\n%s%s", err, line, &complaints)
	}
	return manifest, nil
}

func visit(start string, manifest *Manifest) error {
	page, err := load(start, http.StatusOK)
	field := regexp.MustCompile(`name="manifest" value="([^"]*)"`).FindStringSubmatch(page)
	if field == nil {
		return errors.Join(fmt.Errorf("the page has no manifest: %q", page), err)
	} else if err := json.Unmarshal([]byte(html.UnescapeString(field[1])), manifest); err != nil {
		return err
	}
	// A wrong code must not end the command, or the App that is made next would be lost.
	_, wrongErr := load(manifest.RedirectURL+"?code=wrong", http.StatusBadGateway)
	_, err = load(manifest.RedirectURL+"?code="+github.ManifestCode, http.StatusSeeOther)
	return errors.Join(wrongErr, err)
}

func load(url string, status int) (string, error) {
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := browser.Get(url)
	if err != nil {
		return "", err
	}
	page, err := io.ReadAll(response.Body)
	if response.StatusCode != status {
		err = fmt.Errorf("%s gave %s: %s", url, response.Status, page)
	}
	return string(page), errors.Join(err, response.Body.Close())
}
