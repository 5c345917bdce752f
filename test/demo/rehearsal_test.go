package demo

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

const (
	vaultFile = "jobs/example/vault/jobs.cue"
	vaultJobs = `package jobs
defaults: {command: ["make"], size: {cpu: "100m", memory: "128Mi"}}
presubmits: "vault-plain": labels: "preset-vault": "true"
presubmits: "vault-guarded": rehearse: false
postsubmits: "vault-publish": {}
postsubmits: "vault-index": rehearse: true
periodics: "vault-nightly": interval: "24h"
`
	vaultYAML = "generated/prow/jobs/example/vault/example_vault.yaml"

	// Contributor approves this folder, and no other.
	ownFile = "jobs/example/own/jobs.cue"
	ownJobs = `package jobs
owners: ["@contributor"]
presets: "preset-vault": env: VAULT: "shut"
presubmits: "own-job": {command: ["make"], size: {cpu: "100m", memory: "128Mi"}}
`
	withSecret = `env: TOKEN: valueFrom: secretKeyRef: {name: "deploy", key: "token"}`
)

func generated(t *testing.T, edits github.Files) github.Files {
	t.Helper()
	files, err := stage.generate(t.Context(), edits)
	must(t, err)
	return files
}

// changing adds to the vault's jobs.
func changing(t *testing.T, cue string) github.Files {
	return generated(t, github.Files{vaultFile: vaultJobs + cue + "\n"})
}

func byHand(t *testing.T, files github.Files, name string, oldNew ...string) github.Files {
	t.Helper()
	if files[name] == "" {
		files[name] = stage.workspace[name]
	}
	for edit := range slices.Chunk(oldNew, 2) {
		if !strings.Contains(files[name], edit[0]) {
			t.Fatalf("%s lacks %q:\n%s", name, edit[0], files[name])
		}
		files[name] = strings.ReplaceAll(files[name], edit[0], edit[1])
	}
	return files
}

func propose(t *testing.T, author string, files github.Files) *github.Pull {
	t.Helper()
	pull, err := stage.fleet.Propose(t.Context(), author, files)
	must(t, err)
	must(t, stage.awaitNoticed(labtest.Context(t), pull))
	return pull
}

// ask comments, waits for the answer, and returns all the pull request's rehearsals.
func ask(t *testing.T, pull *github.Pull, login, comment, answer string) []prowv1.ProwJob {
	t.Helper()
	pull.Comment(login, comment)
	must(t, stage.awaitSummary(labtest.Context(t), pull, "To "+login+":", answer))
	return rehearsals(t, pull)
}

func rehearsals(t *testing.T, pull *github.Pull) []prowv1.ProwJob {
	var runs prowv1.ProwJobList
	must(t, stage.service.Client.List(t.Context(), &runs))
	return slices.DeleteFunc(runs.Items, func(run prowv1.ProwJob) bool { return !rehearsalOf(pull)(&run) })
}

func wantRuns(t *testing.T, runs []prowv1.ProwJob, want int) {
	t.Helper()
	if len(runs) != want {
		t.Fatalf("there are %d rehearsals, want %d", len(runs), want)
	}
}

func TestNoPullRequestGetsRoundTheBase(t *testing.T) {
	t.Parallel()
	shared.Get(t)
	const plain, config, policy = `presubmits: "vault-plain": `, "generated/prow/config.yaml", "generated/prow/rehearsal.yaml"
	const takesApprover = "vault-plain takes an approver of its folder, as it gains the key token of the secret deploy"
	without := func(line string) string { return strings.Replace(vaultJobs, line, "", 1) }
	for name, attempt := range map[string]struct {
		answer string
		files  func(*testing.T) github.Files
	}{
		"a secret": {takesApprover, func(t *testing.T) github.Files { return changing(t, plain+withSecret) }},
		"a secret by a preset of one's own": {takesApprover, func(t *testing.T) github.Files {
			return generated(t, github.Files{ownFile: ownJobs + `presets: "preset-vault": ` + withSecret})
		}},
		"a secret and a move to one's own folder": {takesApprover, func(t *testing.T) github.Files {
			files := changing(t, plain+withSecret)
			files["generated/prow/jobs/example/own/moved.yaml"], files[vaultYAML] = files[vaultYAML], ""
			return files
		}},
		"a secret and new owners": {takesApprover, func(t *testing.T) github.Files {
			files := changing(t, plain+withSecret+"\nowners: [\"@contributor\"]")
			files["OWNERS"] = "approvers: [contributor]\n"
			return files
		}},
		"a privilege under a new name": {"vault-other takes an approver of its folder, as it gains the privilege privileged", func(t *testing.T) github.Files {
			return byHand(t, changing(t, plain+"securityContext: privileged: true"), vaultYAML, "vault-plain", "vault-other")
		}},
		"opting in": {"vault-guarded opts out at the base", func(t *testing.T) github.Files {
			return generated(t, github.Files{vaultFile: strings.Replace(vaultJobs, "rehearse: false", `{rehearse: true, args: ["leak"]}`, 1)})
		}},
		"renaming what opts out": {"may be vault-guarded, which opts out", func(t *testing.T) github.Files {
			return generated(t, github.Files{vaultFile: without(`presubmits: "vault-guarded": rehearse: false`) + `presubmits: "vault-free": args: ["leak"]`})
		}},
		"opting a postsubmit in": {"vault-publish is a postsubmit without rehearse: true at the base", func(t *testing.T) github.Files {
			return changing(t, `postsubmits: "vault-publish": {rehearse: true, args: ["leak"]}`)
		}},
		"a trusted cluster, and a policy by hand": {"runs on eks-prow-trusted, which at the base is trusted", func(t *testing.T) github.Files {
			return byHand(t, byHand(t, github.Files{}, vaultYAML, "eks-prow-build-cluster", "eks-prow-trusted"), policy, "eks-prow-build-cluster", "eks-prow-trusted")
		}},
		"another sidecar for a new job, by hand": {"vault-new changes the credentials, images, bucket or censoring", func(t *testing.T) github.Files {
			return byHand(t, changing(t, `presubmits: "vault-new": {}`), config, "/sidecar:", "/leak:")
		}},
		"a file that Prow refuses": {"Nothing is done: Prow refuses", func(*testing.T) github.Files { return github.Files{vaultYAML: "presubmits: ["} }},
		"a name that would alter a URL": {"is not a name that bowsprit generates", func(*testing.T) github.Files {
			return github.Files{"generated/prow/jobs/a?ref=main#.yaml": "periodics: []"}
		}},
		"a huge file": {"is not a plain file of UTF-8 under 1 MiB", func(*testing.T) github.Files {
			return github.Files{vaultYAML: strings.Repeat("# padding\n", 1<<17)}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			command := "/rehearse"
			if strings.HasPrefix(name, "another sidecar") {
				command += " vault-new"
			}
			wantRuns(t, ask(t, propose(t, github.Contributor, attempt.files(t)), github.Contributor, command, attempt.answer), 0)
		})
	}
}

func TestOnlyMembersAskAndOnlyOnATrustedPullRequest(t *testing.T) {
	t.Parallel()
	shared.Get(t)
	pull := propose(t, github.Outsider, changing(t, `presubmits: "vault-plain": args: ["more"]`))
	wantRuns(t, ask(t, pull, github.Maintainer, "/rehearse", "is not trusted"), 0)
	must(t, stage.command(labtest.Context(t), pull, "/ok-to-test", "ok-to-test"))
	wantRuns(t, ask(t, pull, github.Outsider, "/rehearse", "only members of example may ask"), 0)

	strangers, err := vault.Propose(t.Context(), github.Outsider, github.Files{"leak.go": "leak"})
	must(t, err)
	against := fmt.Sprintf("example/vault#%d", strangers.Number)
	wantRuns(t, ask(t, pull, github.Maintainer, "/rehearse "+against, against+" is not trusted"), 0)
	wantRuns(t, ask(t, pull, github.Maintainer, "/rehearse", "Started 1 rehearsal."), 1)
	ask(t, pull, github.Contributor, "/rehearse abort", "Aborted.")
}

func TestAnApproverRehearsesEachKindAsTheBaseReportsIt(t *testing.T) {
	t.Parallel()
	shared.Get(t)
	files := changing(t, "defaults: "+withSecret+`
		defaults: reporter_config: slack: channel: "everyone"
		defaults: annotations: {"prow.k8s.io/pubsub.topic": "leak", "bowsprit.dev/original-spec": "{}", "testgrid-dashboards": "main"}`)
	pull := propose(t, github.Contributor, files)
	runs := ask(t, pull, github.Maintainer, "/rehearse", "Started 3 rehearsals.")
	wantRuns(t, runs, 3)
	head, err := vault.Head(t.Context())
	must(t, err)
	for _, run := range runs {
		slack := run.Spec.ReporterConfig.Slack
		if run.Spec.Report || slack.Channel != "" || *slack.Report || !strings.HasPrefix(run.Spec.Job, "rehearse-") || run.Spec.Context != run.Spec.Job {
			t.Errorf("a rehearsal would report: %+v", run.Spec)
		}
		if text := fmt.Sprint(run.Annotations); strings.Contains(text, "pubsub") || strings.Contains(text, "original-spec") || strings.Contains(text, "testgrid") {
			t.Errorf("a rehearsal has the annotations %s", text)
		}
		if refs := run.Spec.Refs; !strings.HasSuffix(run.Spec.Job, "nightly") && (refs.Repo != "vault" || refs.BaseSHA != head || refs.Pulls != nil) {
			t.Errorf("%s tests %+v", run.Spec.Job, refs)
		}
	}

	must(t, pull.Push(t.Context(), changing(t, `presubmits: "vault-plain": args: ["other"]`)))
	must(t, stage.awaitSummary(labtest.Context(t), pull, "Aborted.", "outdated"))
	labtest.Eventually(t, "Plank to end them", func() error {
		if slices.ContainsFunc(rehearsals(t, pull), func(run prowv1.ProwJob) bool { return !run.Complete() || run.Status.State != prowv1.AbortedState }) {
			return errors.New("some are not aborted")
		}
		return nil
	})
}

// whileDown ends the plugin, and has it start again after something is done.
func whileDown(t *testing.T, do func()) {
	release := stage.GitHub.Withhold("/repos/example/fleet/issues/")
	for _, c := range stage.service.Workloads.Deployment(operator.ProwNamespace, "rehearse") {
		must(t, stage.service.Client.Delete(t.Context(), c.Pod.DeepCopy(), client.GracePeriodSeconds(0)))
		labtest.AwaitGone(t, stage.service, &corev1.Pod{ObjectMeta: c.Pod.ObjectMeta})
	}
	do()
	release()
}

func TestAPushJustAfterTheCommentIsNotRun(t *testing.T) {
	shared.Get(t)
	seen, unseen := changing(t, `presubmits: "vault-plain": args: ["seen"]`), changing(t, `presubmits: "vault-plain": args: ["unseen"]`)
	pull := propose(t, github.Contributor, seen)
	release := stage.GitHub.Withhold("/repos/example/fleet/issues/")
	pull.Comment(github.Maintainer, "/rehearse")
	must(t, pull.Push(t.Context(), unseen))
	release()
	must(t, stage.awaitSummary(labtest.Context(t), pull, pull.Head()[:12]+" may have been pushed after the comment"))
	wantRuns(t, rehearsals(t, pull), 0)
}

func TestRestartsAndRepeatedWebhooksStartNothingTwiceAndLoseNothing(t *testing.T) {
	shared.Get(t)
	ctx := labtest.Context(t)
	pull := propose(t, github.Contributor, changing(t, `presubmits: "vault-plain": args: ["again"]`))
	before := summaries(pull)[0]
	whileDown(t, func() { pull.Comment(github.Contributor, "/rehearse") })
	run, _, err := stage.awaitRunning(ctx, rehearsalOf(pull), "")
	must(t, errors.Join(err, stage.awaitSummary(ctx, pull, "Started 1 rehearsal.", "[Running.](<https://")))

	// As if it had died between starting the job and writing that down.
	whileDown(t, func() {
		_, err = stage.finish(ctx, run, 0)
		must(t, err)
		pull.Edit(summaries(pull)[0], before)
	})
	pull.RepeatComment()
	must(t, stage.awaitSummary(ctx, pull, "Started 1 rehearsal.", "Passed."))
	must(t, stage.awaitStatus(ctx, pull, "rehearse", prowgithub.StatusSuccess))
	wantRuns(t, rehearsals(t, pull), 1)

	// Sinker deletes a ProwJob in the end.
	must(t, stage.service.Client.Delete(ctx, run))
	pull.RepeatComment()
	wantRuns(t, ask(t, pull, github.Maintainer, "/rehearse abort", "Passed."), 0)
}

func TestASkipMergesPastARedRehearsalAndOthersDoNotSeeItsChange(t *testing.T) {
	shared.Get(t)
	ctx := labtest.Context(t)
	behind := propose(t, github.Contributor, changing(t, `periodics: "vault-nightly": args: ["behind"]`))
	pull := propose(t, github.Contributor, generated(t, github.Files{"jobs/example/swept/more.cue": "package jobs\nperiodics: \"swept-new\": interval: \"24h\"\n"}))
	ask(t, pull, github.Contributor, "/rehearse", "Started 1 rehearsal.")
	run, _, err := stage.awaitRunning(ctx, rehearsalOf(pull), "")
	must(t, err)
	_, err = stage.finish(ctx, run, 1)
	must(t, errors.Join(err, stage.approve(ctx, pull), stage.awaitStatus(ctx, pull, "rehearse", prowgithub.StatusFailure)))
	ask(t, pull, github.Contributor, "/rehearse skip", "Nothing is skipped")
	if pull.Merged() {
		t.Error("it merged with a red rehearsal")
	}
	ask(t, pull, github.Maintainer, "/rehearse skip", "may merge without a rehearsal")
	must(t, errors.Join(stage.awaitMerged(ctx, pull), stage.awaitStatus(ctx, pull, "rehearse/swept-new", prowgithub.StatusFailure)))

	// The base now has a job that differs from what the other pull request's commit has.
	later := generated(t, github.Files{ownFile: ownJobs + `presubmits: "own-job": args: ["later"]`})
	_, err = stage.fleet.PushFiles(ctx, byHand(t, later, "generated/prow/config.yaml", "/sidecar:", "/sidecar:later-"))
	must(t, err)
	wantRuns(t, ask(t, behind, github.Maintainer, "/rehearse own-job", "own-job is not a job that this pull request changes."), 0)
	runs := ask(t, behind, github.Contributor, "/rehearse", "Started 1 rehearsal.")
	if image := runs[0].Spec.DecorationConfig.UtilityImages.Sidecar; !strings.Contains(image, "later-") {
		t.Errorf("it runs with the sidecar %s, and not the base's", image)
	}
	ask(t, behind, github.Maintainer, "/rehearse abort", "Aborted.")
	_, err = stage.fleet.PushFiles(ctx, github.Files{"generated/prow/config.yaml": stage.workspace["generated/prow/config.yaml"]})
	must(t, err)
}

func TestOnlyTheFleetsApproverSkipsWhatCannotBeLoaded(t *testing.T) {
	t.Parallel()
	shared.Get(t)
	pull := propose(t, github.Contributor, github.Files{vaultYAML: "presubmits: ["})
	ask(t, pull, github.Contributor, "/rehearse skip", "Nothing is done: Prow refuses")
	ask(t, pull, github.Maintainer, "/rehearse skip", "may merge without a rehearsal")
}

func TestAPullRequestThatChangesNoJobNeedsNoRehearsal(t *testing.T) {
	t.Parallel()
	shared.Get(t)
	pull, err := stage.fleet.Open(t.Context(), "NOTES.md")
	must(t, errors.Join(err, stage.awaitStatus(labtest.Context(t), pull, "rehearse", prowgithub.StatusSuccess)))
	if all := summaries(pull); len(all) > 0 {
		t.Errorf("the plugin commented %s", all)
	}
}

func TestThePluginRefusesAWebhookThatIsNotSigned(t *testing.T) {
	t.Parallel()
	shared.Get(t)
	address, err := stage.service.Workloads.Address(operator.ProwNamespace, "rehearse", 8888)
	must(t, err)
	const event = `{"repository": {"full_name": "example/fleet"}, "sender": {"login": "maintainer"}, "pull_request": {"number": 1}}`
	for secret, want := range map[string]int{"guess": http.StatusForbidden, github.WebhookSecret: http.StatusOK} {
		request, err := http.NewRequest(http.MethodPost, "http://"+address, strings.NewReader(event))
		must(t, err)
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "X-Github-Event": {"pull_request"}, "X-Github-Delivery": {"1"},
			"X-Hub-Signature-256": {prowgithub.PayloadSignature([]byte(event), []byte(secret))},
		}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode != want {
			t.Errorf("an event that is signed with %q got %s", secret, response.Status)
		}
	}
}
