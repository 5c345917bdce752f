package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
)

//go:embed all:_site
var siteTemplate embed.FS

// Site is a new AWS account, for which the workspace makes everything.
type Site struct {
	Account, Region, Domain string
	// Repo is the fleet's own on GitHub, as ORG/NAME.
	Repo string
}

// Check leaves room for nothing that CUE would read as more than text.
func (s Site) Check() error {
	for _, field := range []struct{ name, value, pattern, want string }{
		{"account", s.Account, `^\d{12}$`, "an AWS account's twelve digits"},
		{"region", s.Region, `^[a-z]{2,4}(-[a-z]+)+-\d+$`, "a region such as us-east-2"},
		{"domain", s.Domain, `^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.){1,8}[a-z]([a-z0-9-]{0,61}[a-z0-9])?$`, "a lower-case domain such as example.com"},
		{"repo", s.Repo, `^[A-Za-z0-9][\w-]*/[\w.-]+$`, "a repo such as acme/fleet"},
	} {
		if !regexp.MustCompile(field.pattern).MatchString(field.value) {
			return fmt.Errorf("--%s is %q, and must be %s", field.name, field.value, field.want)
		}
	}
	return nil
}

// fill lays _site over the plain workspace. The sample jobs go, since their repo does not exist.
func (s Site) fill(files output.Files) error {
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasPrefix(name, samplesDir+"/") })
	site, err := fs.Sub(siteTemplate, "_site")
	if err != nil {
		return err
	}
	if err := collect(site, "", files); err != nil {
		return err
	}
	org, _, _ := strings.Cut(s.Repo, "/")
	values := strings.NewReplacer("ACCOUNT", s.Account, "us-east-2", s.Region, "DOMAIN", s.Domain, "ORG/NAME", strings.TrimSuffix(s.Repo, ".git"), "plugins: example:", fmt.Sprintf("plugins: %q:", org))
	for name, text := range files {
		if strings.HasPrefix(name, "prow/") || strings.HasPrefix(name, "clusters/") {
			// The link follows from the ingress.
			text = bytes.Replace(text, []byte("\t\tjob_url_prefix_config: \"*\": \"https://prow.example.com/view/\"\n"), nil, 1)
			files[name] = []byte(values.Replace(string(text)))
		}
	}
	return nil
}
