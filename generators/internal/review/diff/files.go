package diff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// policyMaps are the ConfigMaps that hold a controller's policy.
var policyMaps = map[string]string{names.Removal: "drain policy", names.Revival: "revival policy"}

// addGenerated takes any file, so that nothing that is rendered can change unseen.
func (s settings) addGenerated(name string, data []byte) {
	if strings.HasPrefix(name, paths.ProwJobs+"/") && (path.Ext(name) == ".yaml" || path.Base(name) == paths.Owners) {
		return
	}
	if name == paths.ModuleData {
		s.addModule(parse(name, data))
		return
	}
	top, rest, _ := strings.Cut(name, "/")
	whole := piece{area: report.Manifests, name: path.Join(output.Dir, name)}
	if cluster, file, ok := strings.Cut(rest, "/"); ok && top == "clusters" {
		whole = piece{report.Manifests, cluster, file}
	} else if ok && top == "aws" {
		whole = piece{report.Policies, cluster, "AWS " + file}
	} else if top == paths.ProwOutput {
		whole = piece{area: report.Prow, name: rest}
	}
	documents := parse(name, data)
	for i, doc := range documents {
		switch {
		case name == paths.ProwConfig:
			doc.Delete("presets") // they show in the jobs that they reach
		case name == path.Join(paths.ProwOutput, "kustomization.yaml"):
			for _, configMap := range doc.Get("configMapGenerator").Each() {
				configMap.Delete("files") // which file holds a job is no effect
			}
		case doc.Get("metadata", "name") != nil:
			s.addObject(whole.cluster, doc)
			continue
		}
		s[whole.numbered(i)] = doc
	}
}

// addOwn compares the user's manifests and patches file by file, without building them.
func (s settings) addOwn(name string, data []byte) {
	for i, doc := range parse(name, data) {
		s[piece{area: report.Manifests, name: name}.numbered(i)] = doc
	}
}

func (p piece) numbered(document int) piece {
	if document > 0 {
		p.name += fmt.Sprintf(", document %d", document+1)
	}
	return p
}

// parse gives any other file as its text, less the header that names a generated file's sources.
func parse(name string, data []byte) []*tree.Node {
	if slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) || path.Base(name) == "OWNERS" {
		if documents, findings := yamlsource.Documents(name, data); findings.Errors() == 0 {
			return documents
		}
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	if strings.HasPrefix(text, output.YAMLMark) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return []*tree.Node{tree.NewMap("", tree.NewString("text", text))}
}

func (s settings) addObject(cluster string, object *tree.Node) {
	kind, name := object.Get("kind").Value(), object.Get("metadata", "name").Value()
	if policy := object.Get("data", names.PolicyKey); policy != nil && policyMaps[name] != "" {
		for _, doc := range parse(policy.Key, []byte(policy.Text)) {
			s[piece{report.Policies, cluster, policyMaps[name]}] = doc
			object.Get("data").Delete(policy.Key)
		}
	}
	if containers := object.Get("spec", "template", "spec", "containers").Each(); name == names.Autoscaler && len(containers) > 0 {
		s[piece{area: report.Autoscaler, cluster: cluster}] = flagsOf(containers[0].Get("args"))
		containers[0].Delete("args")
	}
	s[piece{report.Manifests, cluster, kind + " " + path.Join(object.Get("metadata", "namespace").Value(), name)}] = object
}

// flagsOf maps each flag to its value, or to a list if it is repeated.
func flagsOf(args *tree.Node) *tree.Node {
	flags := tree.NewMap("")
	for _, arg := range args.Each() {
		name, value, _ := strings.Cut(strings.TrimPrefix(arg.Text, "--"), "=")
		flags.Set(tree.NewList(name, append(flags.Get(name).Each(), tree.NewString("", value))...))
	}
	for i, values := range flags.Children {
		if len(values.Children) == 1 {
			flags.Children[i] = values.Children[0].As(values.Key)
		}
	}
	return flags
}
