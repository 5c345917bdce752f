package revivalpolicy

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

func TestBoskosPoolIsAWholeWord(t *testing.T) {
	for arg, want := range map[string]bool{
		"--gcp-project-type=scalability-project":                      true,
		"kubetest2 --boskos-resource-type 'scalability-project' \\\n": true,
		"${POOL:-scalability-project}":                                true,
		"--gcp-project-type=scalability-project-2":                    false,
		"--gcp-project=k8s-scalability-project":                       false,
	} {
		job := Job{Spec: &prowv1.ProwJobSpec{PodSpec: &corev1.PodSpec{Containers: []corev1.Container{{Args: []string{arg}}}}}}
		if got := (Rule{BoskosPool: "scalability-project"}).Matches(job, false); got != want {
			t.Errorf("%q: matches is %v", arg, got)
		}
	}
}

func TestAnOptOutByNameReachesAJobThatIsTried(t *testing.T) {
	config, err := Parse([]byte("clusters: {default: {policy: {enabled: true}}}\noptOut: {once: {namePattern: '^deploy$'}}"))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"deploy": true, "unit": false} {
		spec := &prowv1.ProwJobSpec{Job: "try-" + name, Agent: prowv1.KubernetesAgent}
		if got := config.For(Job{Annotations: map[string]string{"bowsprit.dev/trial-of": name}, Spec: spec}); got.OptedOut != want {
			t.Errorf("%s has the policy %+v", name, got)
		}
	}
}

func TestUnreadableAnnotationLeavesTheJobToProw(t *testing.T) {
	config := Config{Clusters: map[string]Cluster{"default": {}}}
	job := Job{Spec: &prowv1.ProwJobSpec{Agent: prowv1.KubernetesAgent}}
	if p := config.For(job); p.Off != "" || p.MaxRevivals != 3 {
		t.Errorf("without it the policy is %+v", p)
	}
	for _, text := range []string{"false", `{"enable":false}`, `{"maxRevivals":100000}`} {
		job.Annotations = map[string]string{v1alpha1.RevivalPolicyAnnotation: text}
		if p := config.For(job); !strings.Contains(p.Off, "not a policy") {
			t.Errorf("with %s the policy is %+v", text, p)
		}
	}
}

func TestParseRefusesWhatItWouldMisread(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "clusters is missing",
		"clusters: {}\noptOut: {a: {org: x}}": "org",
		"clusters: {}\noptOut: {a: {namePattern: '('}}": "regexp",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
	if _, err := Parse([]byte("\ufeffclusters:\r\n  a:\r\n    policy: {}\r\n")); err != nil {
		t.Errorf("a file saved on Windows gave %v", err)
	}
}
