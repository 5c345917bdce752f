package prowloader

import (
	"errors"
	"maps"
	"os"
	"slices"

	"sigs.k8s.io/prow/pkg/config"
	_ "sigs.k8s.io/prow/pkg/hook/plugin-imports" // registers the plugins that hook has
	"sigs.k8s.io/prow/pkg/plugins"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

func loadConfig(path string) error {
	_, err := config.Load(path, nil, nil, "")
	return err
}

func loadPlugins(path string) (err error) {
	defer recoverLoader(&err)
	return (&plugins.ConfigAgent{}).Load(path, nil, "", false, false)
}

// CheckConfig reports what Prow refuses in the settings for config.yaml.
func CheckConfig(settings *tree.Node) diag.List { return traceSettings(settings, loadConfig) }

// pluginSuccessors has the plugins that Prow has merged into others.
var pluginSuccessors = map[string]string{"transfer-issue": "issue-management"}

// CheckPlugins reports what Prow refuses in the settings for plugins.yaml.
func CheckPlugins(settings *tree.Node) diag.List {
	var findings diag.List
	known := slices.Collect(maps.Keys(plugins.HelpProviders()))
	for _, owner := range settings.Get("plugins").Each() {
		for _, name := range owner.Get("plugins").Each() {
			switch successor := pluginSuccessors[name.Text]; {
			case name.Kind != tree.String, slices.Contains(known, name.Text):
			case successor != "":
				findings.About(diag.Subject{}).ByRule(fleet.SettingApplies).Warnf(name.Pos, "", "in Prow %s the plugin %s is part of %s; list that one, or its commands stop working there", version.Prow, name.Text, successor)
			default:
				findings.Errorf(name.Pos, "Prow has no plugin called %q, so this would do nothing; %s", name.Text,
					diag.Suggest(name.Text, known, "remove it, or list it under external_plugins"))
			}
		}
	}
	return append(findings, traceSettings(settings, loadPlugins)...)
}

// Each try loads the settings once.
const mostTries = 400

// traceSettings finds the fields that Prow refuses. Prow does not say where they are, so this
// leaves out one field after another, going down into whichever one's absence ends the complaint.
func traceSettings(settings *tree.Node, load func(path string) error) diag.List {
	if settings.Broken() {
		return nil // Prow would complain of what was left out
	}
	var findings diag.List
	t := &tracer{root: settings.Clone(), load: load}
	for refusal := t.try(); refusal != nil; refusal = t.try() {
		culprit, path := t.narrow(t.root, tree.Path{tree.Key(settings.Key)}, refusal.Error())
		findings.About(diag.Subject{}).Errorf(culprit.Pos, path.String(), "Prow refuses this: %s", firstLine(refusal))
		if len(path) < 2 {
			break
		}
		// Dropping the culprit alone could cause a new complaint, so go on without its whole section.
		t.root.Delete(path[1].Key)
	}
	return findings
}

type tracer struct {
	root  *tree.Node
	load  func(path string) error
	tries int
}

func (t *tracer) narrow(n *tree.Node, path tree.Path, complaint string) (*tree.Node, tree.Path) {
	// From the end, so that an index in the complaint does not shift.
	for i, child := range slices.Backward(n.Children) {
		t.tries++
		if t.tries > mostTries {
			break
		}
		kind := child.Kind
		child.Kind = tree.Invalid
		err := t.try()
		child.Kind = kind
		if err == nil || err.Error() != complaint {
			step := tree.Key(child.Key)
			if n.Kind == tree.List {
				step = tree.Index(i)
			}
			return t.narrow(child, append(path, step), complaint)
		}
	}
	return n, path
}

func (t *tracer) try() error {
	data, err := t.root.YAML()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp("", "bowsprit-*.yaml")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return t.load(file.Name())
}
