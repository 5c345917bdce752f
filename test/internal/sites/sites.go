// Package sites has fleets like those of real installations, and reads the commands of the install page.
package sites

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

//go:embed all:_fleets
var fleets embed.FS

// The fleets. The first two follow what Istio and AWS Controllers for Kubernetes say of theirs in public.
const (
	Istio       = "istio"
	AutoMode    = "auto-mode"
	EveryOption = "every-option"
)

// Make writes and generates a fleet in an empty folder. None has a manifest or a patch of its own.
func Make(ctx context.Context, dir, name string) error {
	files, err := fs.Sub(fleets, "_fleets/"+name)
	if err := errors.Join(err, operator.Bowsprit(ctx, dir, "init", ".")); err != nil {
		return err
	}
	for _, file := range []string{"clusters/service.cue", "clusters/" + lab.Build + ".cue", "prow/delivery.cue", "prow/plugins.cue"} {
		err = errors.Join(err, os.Remove(filepath.Join(dir, file)))
	}
	if err := errors.Join(err, os.CopyFS(dir, files)); err != nil {
		return err
	}
	return operator.Bowsprit(ctx, dir, "generate")
}

// InstallCommands returns those of the install page's first block.
func InstallCommands() ([]string, error) {
	root, rootErr := lab.Root()
	page, err := os.ReadFile(filepath.Join(root, "docs", "install.md"))
	block := regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindSubmatch(page)
	if block == nil {
		return nil, errors.Join(errors.New("the install page has no commands"), rootErr, err)
	}
	return strings.Split(string(block[1]), "\n"), nil
}

// InstallCommand returns the words of the one that has this text.
func InstallCommand(text string) ([]string, error) {
	commands, err := InstallCommands()
	i := slices.IndexFunc(commands, func(command string) bool { return strings.Contains(command, text) })
	if i < 0 {
		return nil, errors.Join(fmt.Errorf("the install page has no command with %q", text), err)
	}
	return strings.Fields(commands[i]), nil
}
