package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
)

func TestEverySchemaFieldIsDocumented(t *testing.T) {
	fields := 0
	for _, definition := range schema.Definitions() {
		if definition.Doc == "" && strings.HasPrefix(definition.Name, "#") {
			t.Errorf("%s has no comment", definition.Name)
		}
		definition.Walk(func(within *schema.Type) {
			for _, field := range within.Fields {
				fields++
				if field.Doc == "" {
					t.Errorf("%s, in %s, has no comment", field.Name, definition.Name)
				}
			}
		})
	}
	if fields < 150 {
		t.Errorf("found only %d fields", fields)
	}
}

// The schemas list the fields of Prow's jobs, to describe them. This fails when Prow gains, loses or changes one.
func TestJobsHaveTheFieldsOfProwsTypes(t *testing.T) {
	form := job.Form()
	// These have a form of our own.
	rewritten := shape.Fields{"env": nil, "volumes": nil, "volumeMounts": nil, "branches": nil, "skip_branches": nil, "spec": nil, "name": nil}
	container := shape.Of[corev1.Container]()
	ownOfJob := []string{"capacity", "containerName", "extends", "extraContainers", "rehearse", "repo", "revival", "setGOMAXPROCS", "size", "waive"}
	for name, c := range map[string]struct {
		derived, linked *shape.Shape
		own             []string
	}{
		"presubmit":  {form.Job[job.Presubmit], shape.Of[config.Presubmit]().With(container.Fields), ownOfJob},
		"postsubmit": {form.Job[job.Postsubmit], shape.Of[config.Postsubmit]().With(container.Fields), ownOfJob},
		"periodic":   {form.Job[job.Periodic], shape.Of[config.Periodic]().With(container.Fields), ownOfJob},
		"preset":     {form.Preset, shape.Of[config.Preset](), []string{"order"}},
	} {
		extra := compareFields(t, name, c.derived.With(rewritten), c.linked.With(rewritten))
		if diff := cmp.Diff(c.own, extra); diff != "" {
			t.Errorf("%s: fields that Prow lacks (-want +got):\n%s", name, diff)
		}
	}
}

// JSON would leave a field of the model empty, and say nothing, if the schemas called it something else.
func TestModelDecodesTheFieldsOfTheSchemas(t *testing.T) {
	for definition, c := range map[string]struct {
		model   *shape.Shape
		decoded []string // in another way
	}{
		"#Cluster":         {shape.Of[fleet.Cluster](), []string{"autoscaler.flags", "drain.POLICY", "karpenter.settings", "nodeGroups.drain", "nodePools.drain"}},
		"#AWS":             {shape.Of[fleet.AWS](), nil},
		"#ExternalSecrets": {shape.Of[fleet.ExternalSecrets](), nil},
		"#Monitoring":      {shape.Of[fleet.Monitoring](), nil},
		"#Delivery":        {shape.Of[fleet.Delivery](), nil},
		"#Installation":    {shape.Of[fleet.Installation](), nil},
	} {
		var extra []string
		for _, path := range compareFields(t, definition, unchecked.Shape(definition), c.model) {
			if name, ok := strings.CutPrefix(path, "drain."); ok && schema.Definition("#DrainPolicy").Field(name) != nil {
				path = "drain.POLICY"
			}
			extra = append(extra, path)
		}
		if diff := cmp.Diff(c.decoded, slices.Compact(extra)); diff != "" {
			t.Errorf("%s: fields that the model lacks (-want +got):\n%s", definition, diff)
		}
	}
}

// unchecked derives shapes from the CUE alone.
var unchecked = func() schema.Checks {
	checks := schema.Checks{}
	for _, definition := range schema.Definitions() {
		definition.Walk(func(t *schema.Type) {
			for _, name := range t.Checks {
				checks[name] = func(s *shape.Shape) *shape.Shape { return s }
			}
		})
	}
	return checks
}()

// compareFields fails for each field of a Go type that the schemas lack or give another kind. It
// returns the paths that only the schemas have.
func compareFields(t *testing.T, path string, derived, ofGo *shape.Shape) (extra []string) {
	t.Helper()
	if derived == ofGo || ofGo.Kinds == nil {
		return nil
	}
	if derived == nil || !slices.Equal(slices.Sorted(slices.Values(derived.Kinds)), slices.Sorted(slices.Values(ofGo.Kinds))) {
		t.Errorf("%s is %s in Go, and not in the schemas", path, ofGo.Want)
		return nil
	}
	if derived.Elem != nil {
		return compareFields(t, path, derived.Elem, ofGo.Elem)
	}
	if derived.Fields == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(derived.With(ofGo.Fields).Fields)) {
		inGo, declared := ofGo.Fields[name]
		if !declared && ofGo.Elem == nil {
			extra = append(extra, name)
			continue
		}
		if !declared {
			inGo = ofGo.Elem
		}
		for _, below := range compareFields(t, path+"."+name, derived.Fields[name], inGo) {
			extra = append(extra, name+"."+below)
		}
	}
	return extra
}

func TestComponentNamesAreTheComponents(t *testing.T) {
	if diff := cmp.Diff(schema.Definition("#Installation").Field("components").FieldNames(), schema.Definition("#ComponentName").Choices); diff != "" {
		t.Error(diff)
	}
}

func TestExampleFleet(t *testing.T) {
	run(t, repositoryRoot, "bowsprit", "check")
	run(t, repositoryRoot, "checkconfig", append(checkconfigArgs, "--strict")...)
	run(t, repositoryRoot, "cue", "vet", "./jobs/...", "./clusters", "./prow")
	run(t, repositoryRoot, "cue", "fmt", "--check", "--files", "schemas", "jobs", "clusters", "prow")
}
