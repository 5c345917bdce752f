package rehearsable

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sirupsen/logrus"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
)

const settings = `
plank:
  default_decoration_config_entries:
  - config:
      utility_images: {clonerefs: c, initupload: i, entrypoint: e, sidecar: s}
      gcs_configuration: {bucket: "s3://logs", path_strategy: explicit}
      s3_credentials_secret: upload
  - repo: private
    config: {oauth_token_secret: {name: clone, key: token}}
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, settings []byte, jobs string) jobdiff.Side {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config.yaml")
	must(t, os.WriteFile(file, settings, 0o600))
	loaded, err := config.Load(file, []string{jobs}, nil, "")
	must(t, err)
	logrus.SetLevel(logrus.FatalLevel)
	return jobdiff.SideOf(loaded)
}

func periodics(t *testing.T, jobs []string) jobdiff.Side {
	t.Helper()
	file := filepath.Join(t.TempDir(), "jobs.yaml")
	must(t, os.WriteFile(file, []byte("periodics: ["+strings.Join(jobs, ",")+"]"), 0o600))
	return load(t, []byte(settings), file)
}

func periodic(name, fields, container string) string {
	if !strings.Contains(fields, "interval") {
		fields = "interval: 1h, " + fields
	}
	return fmt.Sprintf("{name: %s, decorate: true, spec: {containers: [{image: go, command: [make], %s}]}, %s}", name, container, fields)
}

func judge(t *testing.T, policy *Policy, before, after jobdiff.Side) []Candidate {
	t.Helper()
	pairs, err := jobdiff.Compare(before, after)
	candidates, judgeErr := policy.Judge(before.Prow, pairs)
	must(t, errors.Join(err, judgeErr))
	return candidates
}

func TestJudge(t *testing.T) {
	const (
		secret  = "env: [{name: A, valueFrom: {secretKeyRef: {name: %s, key: k}}}]"
		private = "extra_refs: [{org: private, repo: %s, base_ref: main, %s}]"
	)
	plain, holder := periodic("a", "", ""), periodic("a", "", fmt.Sprintf(secret, "deploy"))
	cloner := periodic("a", fmt.Sprintf(private, "app", ""), "")
	for name, c := range map[string]struct{ before, after, obstacle, guarded string }{
		"a new command, with the secret that it had": {before: holder, after: strings.Replace(holder, "make", "env", 1)},
		"a new job":                     {after: plain},
		"a longer timeout":              {before: plain, after: periodic("a", "decoration_config: {timeout: 9h}", "")},
		"a secret on another cluster":   {before: holder, after: periodic("a", "cluster: other", fmt.Sprintf(secret, "deploy")), guarded: "the secret deploy"},
		"the decoration's own secret":   {after: periodic("a", "", fmt.Sprintf(secret, "upload")), guarded: "the secret upload"},
		"a new job on a private repo":   {after: cloner, guarded: "clones private/app"},
		"another private repo":          {before: cloner, after: periodic("a", fmt.Sprintf(private, "keys", ""), ""), guarded: "clones private/keys"},
		"a host of one's own to clone":  {before: cloner, after: periodic("a", fmt.Sprintf(private, "app", "clone_uri: 'https://example.com/x'"), ""), guarded: "clones https://example.com/x"},
		"the role for logs in its test": {before: plain, after: periodic("a", "annotations: {eks.amazonaws.com/skip-containers: none}", ""), guarded: "an annotation"},
		"other credentials":             {before: plain, after: periodic("a", "decoration_config: {s3_credentials_secret: admin}", ""), obstacle: "its decoration"},
		"another bucket":                {after: periodic("a", "decoration_config: {gcs_configuration: {bucket: 's3://site'}}", ""), obstacle: "its decoration"},
		"a cluster that nobody knows":   {before: plain, after: periodic("a", "cluster: service", ""), obstacle: "trusted or unknown"},
		"a name that no status holds":   {after: periodic(strings.Repeat("a", 200), "", ""), obstacle: "too long"},
	} {
		t.Run(name, func(t *testing.T) {
			all := judge(t, &Policy{Clusters: []string{"default", "other"}}, periodics(t, []string{c.before}), periodics(t, []string{c.after}))
			if len(all) != 1 {
				t.Fatalf("there are %d candidates", len(all))
			}
			says := func(text, want string) bool { return strings.Contains(text, want) && (text == "") == (want == "") }
			if !says(all[0].Obstacle, c.obstacle) || !says(strings.Join(all[0].Guarded, ";"), c.guarded) {
				t.Errorf("its obstacle is %q, and it is guarded as it %q", all[0].Obstacle, all[0].Guarded)
			}
		})
	}
}

func TestWhatTheBaseClosesStaysClosedAndWhatTheHeadClosesShows(t *testing.T) {
	const clones, optsOut = "extra_refs: [{org: acme, repo: app, base_ref: main}], ", "annotations: {bowsprit.dev/rehearse: 'false'}"
	before := []string{periodic("closed", clones+optsOut, ""), periodic("dodging", "", ""), periodic("leaving", "", "")}
	after := []string{
		periodic("closed", clones+optsOut, "args: [a]"), periodic("dodging", optsOut, "args: [a]"), periodic("leaving", optsOut, ""), periodic("new", clones, "args: [b]"),
	}
	var got []string
	for _, c := range judge(t, &Policy{Clusters: []string{"default"}}, periodics(t, before), periodics(t, after)) {
		got = append(got, fmt.Sprint(c.Title, " ", c.Obstacle, " ", c.Evades))
	}
	want := []string{"closed opts out at the base false", "dodging opts out true", "leaving opts out false", "new is new in a repo whose jobs all opt out at the base false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCoverTakesFieldsBeforeValuesAndNothingThatARunWouldNotShow(t *testing.T) {
	var before, after []string
	for i, change := range [][2]string{{"", "args: [a]"}, {"", "args: [a]"}, {"", "workingDir: /a"}, {"", "workingDir: /b"}, {"interval: 2h", ""}, {"", ""}, {"", "tty: true"}} {
		name := fmt.Sprint("job", i)
		before, after = append(before, periodic(name, "", "")), append(after, periodic(name, change[0], change[1]))
	}
	for limit, want := range map[int]string{10: "[job0 job2 job6 job3] 0", 3: "[job0 job2 job6] 1"} {
		policy := &Policy{Limit: limit, Clusters: []string{"default"}}
		chosen, uncovered := policy.Cover(judge(t, policy, periodics(t, before), periodics(t, after)))
		var titles []string
		for _, c := range chosen {
			titles = append(titles, c.Title)
		}
		if got := fmt.Sprint(titles, uncovered); got != want {
			t.Errorf("a limit of %d gives %s, want %s", limit, got, want)
		}
	}
}

func TestAWidelyUsedPresetIsCoveredWithinTheLimit(t *testing.T) {
	if os.Getenv("BOWSPRIT_CORPUS") == "" || testing.Short() {
		t.Skip("this needs BOWSPRIT_CORPUS, and does not run with -short; see docs/development.md")
	}
	corpus := filepath.Join(os.Getenv("BOWSPRIT_CORPUS"), "kubernetes")
	text, err := os.ReadFile(filepath.Join(corpus, "config.yaml"))
	must(t, err)
	edited := regexp.MustCompile(`(DOCKER_IN_DOCKER_ENABLED\s+value: )"true"`).ReplaceAll(text, []byte(`$1"yes"`))
	before, after := load(t, text, filepath.Join(corpus, "jobs")), load(t, edited, filepath.Join(corpus, "jobs"))
	policy, reached := &Policy{Limit: 10}, 0
	for _, job := range after.Jobs {
		if cluster := job.Base().Cluster; !strings.Contains(cluster, "trusted") && !slices.Contains(policy.Clusters, cluster) {
			policy.Clusters = append(policy.Clusters, cluster)
		}
		if job.Base().Labels["preset-dind-enabled"] == "true" {
			reached++
		}
	}
	candidates := judge(t, policy, before, after)
	chosen, uncovered := policy.Cover(candidates)
	t.Logf("%d of %d jobs change, and %d cover that", len(candidates), len(after.Jobs), len(chosen))
	if len(candidates) != reached || reached < 1000 || len(chosen) == 0 || len(chosen) > policy.Limit || uncovered > 0 {
		t.Errorf("the preset reaches %d jobs, and %d kinds of change are not covered", reached, uncovered)
	}
	for _, c := range candidates {
		if c.After.Base().Labels["preset-dind-enabled"] != "true" {
			t.Errorf("%s does not take the preset", c.Title)
		}
	}
}
