package rules

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// place is where a part of a job's pod is written.
type place struct {
	// path names it as the user does, from the job or from source.
	path tree.Path
	// source is a preset or Prow's decoration, or empty for the job itself.
	source string
	// node is nil if the part is not written. Then pos is that of the nearest field around it.
	node *tree.Node
	pos  diag.Pos
}

const decoration = "Prow's decoration"

func (p place) String() string {
	if p.source == "" {
		return p.path.String()
	}
	return p.path.String() + " of " + p.source
}

func (p place) violation(what string) Violation {
	return Violation{About: p.String(), What: p.String() + ": " + what, at: p.pos, aboutPart: true}
}

// at moves to a node, which may be nil, under the name step.
func (p place) at(step tree.Step, node *tree.Node) place {
	p.path, p.node = append(slices.Clip(p.path), step), node
	if node != nil && node.Pos.Line > 0 {
		p.pos = node.Pos
	}
	return p
}

func (p place) down(path ...tree.Step) place {
	for _, step := range path {
		child := p.node.Get(step.Key)
		if p.node.Is(tree.List) && step.Index >= 0 && step.Index < len(p.node.Children) {
			child = p.node.Children[step.Index]
		}
		p = p.at(step, child)
	}
	return p
}

// holding goes down to a field that has a value as its key or text. Kubernetes often names only the struct around it.
func (p place) holding(value string) (_ place, found bool) {
	for i, child := range p.node.Each() {
		step := tree.Key(child.Key)
		if p.node.Is(tree.List) {
			step = tree.Index(i)
		}
		below := p.at(step, child)
		if value != "" && (child.Key == value || child.Text == value) {
			return below, true
		}
		if below, found = below.holding(value); found {
			return below, true
		}
	}
	return p, false
}

func (j *Job) ownPlace() place { return place{node: j.Fields, pos: j.Pos} }

// placeOf takes a path in a pod of the job, with or without decoration, such as spec.containers[0].env[2].
func (j *Job) placeOf(spec *corev1.PodSpec, path tree.Path) place {
	own := j.ownPlace()
	if len(path) > 1 && path[0].Key == "metadata" {
		return own.down(path[1:]...)
	}
	if len(path) < 3 || path[2].Index < 0 {
		return own.down(path...)
	}
	list, i, rest := path[1].Key, path[2].Index, path[3:]
	switch {
	case list == "volumes" && i < len(spec.Volumes):
		return j.placeOfEntry(own, list, i, spec.Volumes[i].Name, rest)
	case list == "containers" && i < len(spec.Containers):
		return j.placeInContainer(own, i, &spec.Containers[i], rest)
	case list == "initContainers" && i < len(spec.InitContainers):
		// Prow puts containers of its own before and after the job's.
		name := spec.InitContainers[i].Name
		inits := own.down(path[:2]...)
		if written := slices.IndexFunc(inits.node.Each(), func(c *tree.Node) bool { return c.Get("name").Value() == name }); written >= 0 {
			return inits.down(tree.Index(written)).down(rest...)
		}
		return j.decoration(tree.Key(name)).down(rest...)
	case list == "tolerations":
		return j.placeOfToleration(own.down(path[:2]...), i).down(rest...)
	}
	return own.down(path...)
}

func (j *Job) decoration(path ...tree.Step) place {
	return place{path: path, source: decoration, pos: j.Pos}
}

func (j *Job) placeInContainer(container place, i int, c *corev1.Container, path tree.Path) place {
	if extras := container.down(tree.Key("extraContainers")); i > len(extras.node.Each()) {
		return j.decoration(tree.Key(c.Name)).down(path...)
	} else if i > 0 {
		container = extras.down(tree.Key(extras.node.Children[i-1].Key))
	}
	if len(path) == 0 {
		return container
	}
	key, entry := path[0].Key, -1
	if len(path) > 1 {
		entry = path[1].Index
	}
	switch {
	case key == "name" && i > 0:
		return container
	case key == "name":
		return container.down(tree.Key("containerName"))
	case key == "env" && entry >= 0 && entry < len(c.Env):
		return j.placeOfEntry(container, key, entry, c.Env[entry].Name, path[2:])
	case key == "volumeMounts" && entry >= 0 && entry < len(c.VolumeMounts):
		return j.placeOfEntry(container, key, entry, c.VolumeMounts[entry].Name, path[2:])
	case key == "resources" && container.down(path...).node == nil:
		if size := container.down(tree.Key("size")).down(path[min(2, len(path)):]...); size.node != nil {
			return size
		}
	}
	return container.down(path...)
}

// placeOfEntry finds a variable, volume or mount. In the pod, the job's own come before those of its presets.
func (j *Job) placeOfEntry(owner place, list string, i int, name string, path tree.Path) place {
	if len(path) == 1 && path[0].Key == "name" {
		path = nil // The name is the entry's key.
	}
	if own := owner.down(tree.Key(list)); i < len(own.node.Each()) {
		return own.down(tree.Key(own.node.Children[i].Key)).down(path...)
	}
	for _, preset := range j.checker.fleet.PresetsFor(j.Final.Base().Labels) {
		// A preset in Prow's settings is in Prow's form.
		entries := preset.Own.Get(list)
		if preset.Own == nil {
			entries = preset.ProwForm.Get(list)
		}
		for _, entry := range entries.Each() {
			if job.NameOf(entry.Key)+entry.Get("name").Value() == name {
				return place{path: tree.Path{tree.Key(list)}, source: "preset " + preset.Name, pos: preset.Pos}.at(tree.Key(name), entry).down(path...)
			}
		}
	}
	return j.decoration(tree.Key(list), tree.Key(name)).down(path...)
}

func (j *Job) placeOfToleration(tolerations place, i int) place {
	for _, preset := range j.checker.fleet.PresetsFor(j.Final.Base().Labels) {
		if i < len(tolerations.node.Each()) {
			break
		}
		i -= len(tolerations.node.Each())
		tolerations = place{node: preset.ProwForm, source: "preset " + preset.Name, pos: preset.Pos}.down(tree.Key("tolerations"))
	}
	if i >= len(tolerations.node.Each()) {
		return j.decoration(tree.Key("tolerations"), tree.Index(i))
	}
	return tolerations.down(tree.Index(i))
}

// suppliedAt finds a value that Prow put into the pod, in the settings that it can have taken it from.
func (j *Job) suppliedAt(value string) (pos diag.Pos) {
	settings := j.checker.fleet.Config
	for _, root := range []*tree.Node{j.Fields.Get("decoration_config"), settings.Get("plank"), settings.Get("pod_namespace"), j.Fields} {
		root.Walk(func(n *tree.Node) {
			// Prow names the volume of an SSH key after its secret.
			isValue := n.Text == value || strings.HasSuffix(value, "-"+n.Text)
			if pos.Line == 0 && n.Text != "" && isValue {
				pos = n.Pos
			}
		})
	}
	return pos
}
