package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

func (s *simulation) revive(r *prowv1.ProwJob, after time.Duration, loss v1alpha1.PodLoss) {
	loss.Time, loss.Seconds = metav1.NewTime(r.Status.StartTime.Add(after)), int64(after.Seconds())
	text, err := json.Marshal(v1alpha1.RevivalRecord{Revivals: []v1alpha1.PodLoss{loss}})
	if err != nil {
		s.Fatal(err)
	}
	metav1.SetMetaDataAnnotation(&r.ObjectMeta, v1alpha1.RevivalsAnnotation, string(text))
	r.Status.CompletionTime.Time = r.Status.CompletionTime.Add(after)
}

func TestHealthPricesSpot(t *testing.T) {
	t.Parallel()
	s := simulate(t, `
periodics: {
	quick: {}
	marathon: capacity: "spot-first"
	publish: revival: enabled: false
	pinned: spec: nodeSelector: capacity: "on-demand"
}
`)
	for i := range 20 {
		for _, job := range []string{"quick", "publish", "pinned"} {
			s.add(job, eks, 0, true, 30*time.Minute)
		}
		r := s.add("marathon", eks, 0, true, 15*time.Hour)
		r.Status.BuildID, r.Annotations = "2", map[string]string{v1alpha1.SpotBuildAnnotation: "2"}
		if i%2 == 0 {
			r.Annotations[v1alpha1.SpotBuildAnnotation] = "1"
			s.revive(r, 5*time.Hour, v1alpha1.PodLoss{Cause: v1alpha1.CauseNodeLost, Spot: true})
		}
	}
	health := func(args ...string) string {
		return strings.Join(strings.Fields(run(t, s.root, "bowsprit", append(append([]string{"health"}, s.snapshots()...), args...)...)), " ")
	}
	const hours = "marathon 200.0 150.0 50.0 50.0 pinned 0.0 10.0 0.0 0.0"
	if got := health(); !strings.Contains(got, hours) || strings.Contains(got, "core-hours") {
		t.Errorf("without a discount: %s", got)
	}
	got := health("--spot-discount", "60", "--apply")
	// 4 cores: 330 hours were needed, and 180 on demand and 200 on spot were had.
	for _, want := range []string{
		"marathon on-demand -280.0", "quick spot-first 23.2 spot first costs 42% of on demand, and losses add 1.2% to its time",
		"because of its cluster: no spot group or pool there can run it",
		"These runs cost 1040.0 on-demand core-hours. They would cost 1320.0 with no spot, and 1296.8 with the proposals.", "5.0% of its nodes to be lost an hour, as measured",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks %q: %s", want, got)
		}
	}
	applied := readTree(t, s.root)["jobs/acme/app/jobs.cue"]
	if strings.Count(applied, `"spot-first"`) != 1 || strings.Count(applied, `"on-demand"`) != 2 || strings.Contains(got, "publish spot-first") {
		t.Errorf("the CUE is now:\n%s", applied)
	}
	if again := health("--spot-discount=60%"); strings.Contains(again, "quick spot-first") || strings.Contains(again, "marathon on-demand") {
		t.Errorf("it proposes them again: %s", again)
	}
}

func TestHealthProposesTheMemoryThatARevivalNeeded(t *testing.T) {
	t.Parallel()
	s := simulate(t, "periodics: hungry: {}\n")
	r := s.add("hungry", eks, 0, true, time.Hour)
	more := placement.SpecOf(&r.Spec)
	more.Containers[0].Resources.Limits[corev1.ResourceMemory] = resource.MustParse("12Gi")
	placement.Replace(r, more)
	s.revive(r, time.Minute, v1alpha1.PodLoss{Cause: v1alpha1.CauseOutOfMemory})
	if report, _, _ := s.health(); fmt.Sprint(report.Sizes) != "[{hungry test memory near-memory-limit 8Gi 12Gi }]" {
		t.Errorf("it proposes %v", report.Sizes)
	}
}

func TestHealthSendsATenantHeader(t *testing.T) {
	t.Parallel()
	s := simulate(t, "periodics: one: {}\n")
	s.scrape(s.add("one", eks, 0, true, 20*time.Minute), "test", workload{3, 5, 0}, time.Hour)
	engine, err := url.Parse(s.prometheus())
	if err != nil {
		t.Fatal(err)
	}
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Scope-OrgID") != "ci" {
			http.Error(w, "no org id", http.StatusUnauthorized)
			return
		}
		httputil.NewSingleHostReverseProxy(engine).ServeHTTP(w, r)
	}))
	defer gateway.Close()
	for header, want := range map[string]int{"X-Scope-OrgID: ci": 0, "X-Scope-OrgID: other": 1} {
		if _, complaint, code := s.health("--prometheus", gateway.URL, "--prometheus-header", header); code != want {
			t.Errorf("with %q it exits %d: %s", header, code, complaint)
		}
	}
}
