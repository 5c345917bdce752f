package main

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// TestEveryProwFieldCanBeSet fills each of Prow's job types by reflection, writes it as CUE, and
// wants the cue tool to accept it and the rendered YAML to hold every value. Prow's validation is
// not asked, since no real job has every field.
func TestEveryProwFieldCanBeSet(t *testing.T) {
	for _, kind := range job.Kinds {
		// One field of an exclusive group at a time.
		for choice := range len(job.Schedules) {
			filled := prowjob.New(kind, "acme/app")
			fill(reflect.ValueOf(filled.Value()).Elem(), "", nil)
			want, err := tree.FromGo(filled.Value())
			if err != nil {
				t.Fatal(err)
			}
			for _, group := range job.Exclusive {
				want.Delete(slices.Delete(slices.Clone(group), choice, choice+1)...)
			}
			got := renderOneJob(t, kind, asWritten(want))
			for _, group := range job.Exclusive {
				got.Delete(slices.Delete(slices.Clone(group), choice, choice+1)...)
			}
			if where := tree.Difference(want, got); where != nil {
				t.Errorf("%s: %s did not survive", kind, where)
			}
		}
	}
}

func renderOneJob(t *testing.T, kind job.Kind, written *tree.Node) *tree.Node {
	t.Helper()
	root := t.TempDir()
	if err := createEmpty(root); err != nil {
		t.Fatal(err)
	}
	writeTree(t, root, map[string]string{
		"clusters/x.cue":         `package clusters` + "\n" + `clusters: x: role: "external"`,
		"jobs/acme/app/jobs.cue": "package jobs\n" + string(kind) + ": x: " + string(written.JSON()),
	})
	run(t, root, "cue", "vet", "./jobs/...")
	packages, findings, err := load.Workspace(load.Source{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	fleet, more := fleet.Build(packages)
	if findings = append(findings, more...); findings.Errors() > 0 {
		t.Fatal(findings)
	}
	files, err := render.Fleet(fleet)
	if err != nil {
		t.Fatal(err)
	}
	var read config.JobConfig
	if err := yaml.UnmarshalStrict(files[prow.JobPath(fleet, fleet.Jobs[0])], &read); err != nil {
		t.Fatal(err)
	}
	got, err := tree.FromGo(prowjob.Jobs(&read)[0].Value())
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// asWritten rewrites a filled job by the three rules that the manual gives. Each list has one item.
func asWritten(prowForm *tree.Node) *tree.Node {
	j := prowForm.Without("name")
	pod := j.Get("spec")
	container := pod.Get("containers").Children[0]
	for _, field := range append(container.Without("name").Children, pod.Get("volumes")) {
		if slices.Contains(job.NamedLists, field.Key) {
			field = tree.NewMap(field.Key, field.Children[0].Without("name").As("x"))
		}
		j.Set(field)
	}
	j.Set(container.Get("name").As("containerName"))
	j.Set(pod.Without("containers", "volumes"))
	for _, key := range job.BranchFields {
		if j.Get(key) != nil {
			j.Set(tree.NewList(key, tree.NewMap("", tree.NewString("pattern", "x"))))
		}
	}
	return j
}

var (
	sampleValues = []any{
		resource.MustParse("2"), metav1.Duration{Duration: time.Hour}, prowapi.Duration{Duration: time.Hour},
		intstr.FromInt32(1), corev1.ResourceCPU, metav1.Unix(1e9, 0), *metav1.NewFieldsV1(`{"x":1}`),
	}
	sampleStrings = map[string]string{"Cron": "0 4 * * *", "Interval": "1h", "MinimumInterval": "1h"}
)

// fill sets everything reachable to a value that is not zero, except where a type recurs or has an
// encoding of its own with no sample here.
func fill(v reflect.Value, fieldName string, within []reflect.Type) {
	if i := slices.IndexFunc(sampleValues, func(sample any) bool { return reflect.TypeOf(sample) == v.Type() }); i >= 0 {
		v.Set(reflect.ValueOf(sampleValues[i]))
		return
	}
	if v.Type().Name() == "ParamValue" { // Tekton's, which cannot be encoded empty
		_ = json.Unmarshal([]byte(`"x"`), v.Addr().Interface())
		return
	}
	if _, own := v.Addr().Interface().(json.Unmarshaler); own || slices.Contains(within, v.Type()) {
		return
	}
	within = append(within, v.Type())
	switch {
	case v.Kind() == reflect.Pointer && !slices.Contains(within, v.Type().Elem()):
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), fieldName, within)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				fill(v.Field(i), v.Type().Field(i).Name, within)
			}
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), fieldName, within)
	case v.Kind() == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, "", within)
		fill(value, "", within)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case v.Kind() == reflect.String:
		v.SetString(cmp.Or(sampleStrings[fieldName], "x"))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	}
}
