package revivalpolicy

import (
	"reflect"
	"testing"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

func TestAnInRepoJobCanOnlyTighten(t *testing.T) {
	config, err := Parse([]byte(`
maxPerHour: 10
inRepo: {vouched: {acme/app: {unit: [{maxRevivals: 9, enabled: true}]}}}
optOut: {publishing: {trusted: true}}
clusters:
  build: {policy: {maxRevivals: 2, budgets: {refused: 5}, terminationConditionReasons: [A, B]}}
  strict: {policy: {errorOnTermination: true, observeOnly: true}}
  trusted: {trusted: true, policy: {}}
`))
	if err != nil {
		t.Fatal(err)
	}
	policy := func(repo, name, cluster, own string) Policy {
		spec := &prowv1.ProwJobSpec{Agent: prowv1.KubernetesAgent, Job: name, Cluster: cluster}
		if repo != "" {
			spec.Refs = &prowv1.Refs{Org: "acme", Repo: repo}
		}
		return config.For(Job{Annotations: map[string]string{v1alpha1.RevivalPolicyAnnotation: own}, Spec: spec})
	}
	const lifted = `{"maxRevivals": 9, "enabled": true}`
	for _, cluster := range []string{"build", "strict", "trusted"} {
		for _, c := range []struct{ repo, name, own string }{
			{"app", "other", lifted},
			{"other", "unit", lifted},
			{"app", "unit", `{"maxRevivals": 10, "enabled": true}`},
			{"app", "other", `{"budgets": {"drained": 50, "preempted": 50, "refused": 50}, "errorOnTermination": false, "observeOnly": false}`},
		} {
			if got, want := policy(c.repo, c.name, cluster, c.own), policy(c.repo, c.name, cluster, ""); !reflect.DeepEqual(got, want) {
				t.Errorf("on %s, %+v gets %+v, want %+v", cluster, c, got, want)
			}
		}
	}
	for _, repo := range []string{"app", ""} {
		if got := policy(repo, "unit", "trusted", lifted); got.MaxRevivals != 9 {
			t.Errorf("the workspace's own job, with the repo %q, gets %+v", repo, got)
		}
	}
	got := policy("app", "other", "build", `{"maxRevivals": 1, "budgets": {"refused": 4}, "errorOnTermination": true, "terminationConditionReasons": ["B", "C"]}`)
	if want := (Policy{ErrorOnTermination: true, Reasons: []string{"B"}, MaxRevivals: 1, Drained: 1, Preempted: 1, Refused: 4}); !reflect.DeepEqual(got, want) {
		t.Errorf("a stricter job gets %+v", got)
	}
	if got := policy("app", "other", "build", `{"enabled": false}`); got.Off == "" {
		t.Error("an in-repo job cannot opt out")
	}
}

func TestAQuantityThatWouldTakeMinutesIsRefused(t *testing.T) {
	for _, amount := range []string{`"1e999999999"`, `1E-999999999`, `" .5e+999999999 "`} {
		if _, err := ParseAnnotation(`{"retryMemoryUpTo":` + amount + `}`); err == nil {
			t.Errorf("%s is accepted", amount)
		}
	}
}
