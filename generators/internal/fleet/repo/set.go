package repo

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Set is the settings of every level. A target is what Prow keys its settings by: "org" or "org/repo".
type Set struct {
	fleet *tree.Node
	// targets has each org that has settings, and each repo that has settings or is tested.
	targets map[string]*tree.Node
	broken  bool
}

// An org's name has no dot, which tells it from a Gerrit host.
var gitHubName = regexp.MustCompile(`^[\w-]+(/[\w.-]+)?$`)

// IsGitHubRepo reports whether a name has the form org/repo.
func IsGitHubRepo(name string) bool { return gitHubName.MatchString(name) && isRepo(name) }

func isRepo(target string) bool { return strings.Contains(target, "/") }

func orgOf(target string) string {
	org, _, _ := strings.Cut(target, "/")
	return org
}

// DiffersInCase reports whether name is a target, or its org, only if case is ignored.
func DiffersInCase(name, target string) bool {
	name, target = name+"/", target+"/"
	return !strings.HasPrefix(target, name) && strings.HasPrefix(strings.ToLower(target), strings.ToLower(name))
}

// sections returns those of a level's fields that this package reads, or nil.
func (s *Set) sections(level *tree.Node) *tree.Node {
	found := tree.NewMap("", level.Get(Plugins), level.Get(Tide), level.Get(Protection), level.Get(External))
	s.broken = s.broken || found.Broken() || level.Is(tree.Invalid)
	if len(found.Children) == 0 {
		return nil
	}
	found.Pos = found.Children[0].Pos
	return found
}

// Externals returns what each level says is done outside Prow, which excuses findings.
func (s *Set) Externals() *tree.Node {
	all := tree.NewMap(External)
	if own := s.fleet.Get(External); own != nil {
		all.Set(own.As("*"))
	}
	for _, target := range slices.Sorted(maps.Keys(s.targets)) {
		if own := s.targets[target].Get(External); own != nil {
			all.Children = append(all.Children, own.As(target))
		}
	}
	return all
}

// AddFleet takes the checked fields of fleet:.
func (s *Set) AddFleet(level *tree.Node) { s.fleet = s.sections(level) }

// AddOrg takes the checked fields of org:.
func (s *Set) AddOrg(org string, level *tree.Node, report diag.Reporter) {
	if own := s.sections(level); own != nil {
		s.add(org, gitHubName.MatchString(org), own, report)
	}
}

// AddRepo takes a repo's checked package. A folder without settings does not count by itself: its
// periodics may only clone a repo of somebody else's.
func (s *Set) AddRepo(repo string, pkg *tree.Node, report diag.Reporter) {
	if own := s.sections(pkg); own != nil {
		s.add(repo, IsGitHubRepo(repo), own, report)
	}
}

// AddTested takes the repo of a presubmit or postsubmit.
func (s *Set) AddTested(repo string) {
	if IsGitHubRepo(repo) && s.targets[repo] == nil {
		s.add(repo, true, tree.NewMap(""), diag.Reporter{})
	}
}

func (s *Set) add(target string, onGitHub bool, own *tree.Node, report diag.Reporter) {
	switch earlier := s.targets[target]; {
	case !onGitHub:
		report.Errorf(own.Pos, own.Children[0].Key, "these settings are for GitHub, where nothing can be called %q; remove them, or correct the name", target)
	case len(earlier.Each()) > 0:
		report.Errorf(own.Pos, own.Children[0].Key, "%s has its settings at %s; keep them in one folder", target, earlier.Pos)
	case s.targets == nil:
		s.targets = map[string]*tree.Node{target: own}
	default:
		s.targets[target] = own
	}
}

// Repos returns the repos that have settings, presubmits or postsubmits.
func (s *Set) Repos() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.targets)), func(target string) bool { return !isRepo(target) })
}

// written returns a section as each level above a target wrote it.
func (s *Set) written(target, section string) layers {
	l := layers{s.fleet.Get(section), s.targets[orgOf(target)].Get(section)}
	if isRepo(target) {
		l[repoLevel] = s.targets[target].Get(section)
	}
	return l
}

// layers is written for the targets that a section reaches. Only an org's own say-so extends
// it to the repos that have no folder.
func (s *Set) layers(target, section string) layers {
	l := s.written(target, section)
	hasFolder := isRepo(target) && s.targets[target] != nil
	if hasFolder || l[orgLevel].Is(tree.Map) {
		return l
	}
	return layers{}
}

// reached returns the targets that a section reaches, each org before its repos. Named are further
// repos, which the settings in prow/ treat apart from their org.
func (s *Set) reached(section string, named []string) []string {
	all := slices.AppendSeq(slices.Clone(named), maps.Keys(s.targets))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(target string) bool { return s.layers(target, section) == layers{} })
}

// For returns a section as it applies to a target, or nil. It leaves out what is written in prow/.
func (s *Set) For(target, section string) *tree.Node {
	if section == External {
		return s.written(target, section).merged()
	}
	return s.layers(target, section).merged()
}

// TurnsOff returns the setting that turns a plugin off for a target, or nil.
func (s *Set) TurnsOff(target, plugin string) (setting *tree.Node) {
	for _, layer := range s.layers(target, Plugins).below(plugin) {
		if layer.Is(tree.Map) || layer.True() {
			setting = nil
		} else if layer != nil {
			setting = layer
		}
	}
	return setting
}

// Combine returns Prow's two files with the settings written into them. Each that gains nothing is returned as it came.
func (s *Set) Combine(config, plugins *tree.Node, findings *diag.List) (*tree.Node, *tree.Node) {
	if s.broken {
		return config, plugins // half of the settings could seem to contradict each other
	}
	c := &combiner{Set: s, findings: findings}
	return c.into(config, c.addQueries, c.addMergeMethods, c.addBatchSizes, c.addContexts, c.addProtection),
		c.into(plugins, c.enablePlugins, c.addPluginOptions)
}

type combiner struct {
	*Set
	findings *diag.List
}

// into gives each step the file as it was written, to read, and one copy, to change.
func (c *combiner) into(raw *tree.Node, steps ...func(raw, out *tree.Node)) *tree.Node {
	if raw.Broken() {
		return raw
	}
	out := raw.Clone()
	for _, step := range steps {
		step(raw, out)
	}
	if tree.Equal(raw, out) {
		return raw
	}
	return out
}

func (c *combiner) report() diag.Reporter { return c.findings.About(diag.Subject{}) }
