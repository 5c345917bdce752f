package prowloader

import (
	"errors"
	"regexp"
	"strings"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Explain reports Prow's refusal of a job, given in the form of package job. With partial, it
// leaves out the complaints that missing settings or presets can cause.
func Explain(refusal error, job *tree.Node, partial bool, report diag.Reporter) {
	for _, complaint := range complaintsIn(refusal) {
		explain(complaint, job, partial, report)
	}
}

// Prow names the job in its complaints, and so do findings.
var jobPrefix = regexp.MustCompile(`^(invalid \w+ job .*?|job .*? failed to merge presets for podspec|could not set regex): `)

// complaintsIn splits an error of Prow's into its separate complaints.
func complaintsIn(err error) []string {
	var several utilerrors.Aggregate
	if !errors.As(err, &several) {
		return []string{jobPrefix.ReplaceAllString(firstLine(err), "")}
	}
	var complaints []string
	for _, one := range several.Errors() {
		complaints = append(complaints, complaintsIn(one)...)
	}
	return complaints
}

// explanation puts one of Prow's complaints at the field that caused it.
type explanation struct {
	complaint *regexp.Regexp
	// field and message may use the complaint's groups; field is a top-level key, then a space and a key below it.
	field, message string
	// fromSettings marks a complaint that missing settings or presets can cause.
	fromSettings bool
}

const alsoInPreset = "a preset that this job takes sets it too, and Prow does not let a job override a preset; remove one"

var explanations = []explanation{
	{regexp.MustCompile(`^env var duplicated in pod spec: (.*)`), "env $1", alsoInPreset, false},
	{regexp.MustCompile(`^volume duplicated in pod spec: (.*)`), "volumes $1", alsoInPreset, false},
	{regexp.MustCompile(`^volume mount duplicated in pod spec: (.*)`), "volumeMounts $1", alsoInPreset, false},
	{regexp.MustCompile(`^env (.*) is reserved`), "env $1", "Prow sets this variable itself; remove it or rename it", false},
	{regexp.MustCompile(`^volumeMount named "(.*)" is undefined`), "volumeMounts $1", "no volume has this name; add it under volumes", true},
	{regexp.MustCompile(`^volume (.*) is a reserved`), "volumes $1", "Prow's decoration uses this name; rename the volume", false},
	{regexp.MustCompile(`^volumeMount name (.*) is reserved`), "volumeMounts $1", "Prow's decoration uses this name; rename the mount", false},
	{regexp.MustCompile(`^mount (.*) at (.*) conflicts`), "volumeMounts $1", "Prow's decoration mounts at $2; choose another path", false},
	{regexp.MustCompile(`^name: must match`), "", "a name may hold only letters, digits, dots, hyphens and underscores", false},
	{regexp.MustCompile(`^max_concurrency: `), "max_concurrency", "it cannot be negative; 0 means no limit", false},
	{regexp.MustCompile(`^decorated job containers must`), "", "command is missing; a decorated job cannot use its image's entrypoint", false},
	{regexp.MustCompile(`^container does not have name`), "", "containerName is missing; with extraContainers, the first container needs a name too", false},
	{regexp.MustCompile(`^pod utility decoration must be enabled`), "extraContainers", "only a job with decorate: true can have several containers", true},
	{regexp.MustCompile(`^invalid job queue name (.*)`), "job_queue_name", `no queue is called "$1"; add it to plank.job_queue_capacities in prow/`, true},
	{regexp.MustCompile(`^label (\S*) has invalid value`), "labels $1", "a label's value is at most 63 letters, digits, dots, hyphens and underscores; use an annotation for text", false},
	{regexp.MustCompile(`^(?:invalid )?label (.*?)(?:: \[| is reserved)`), "labels $1", "Kubernetes or Prow does not allow this key; rename it", false},
	{regexp.MustCompile(`^invalid annotation key "(.*?)": `), "annotations $1", "Kubernetes does not allow this key; rename it", false},
	{regexp.MustCompile(`rerun command (".*") does not match trigger`), "trigger", "it must match rerun_command, which is $1; set both or neither", false},
	{regexp.MustCompile(`^either both of job.Trigger`), "rerun_command", "set trigger too, or neither", false},
	{regexp.MustCompile(`^invalid decoration config: (.*)`), "decoration_config", "$1; set it here, or in plank.default_decoration_config_entries in prow/", true},
	{regexp.MustCompile(`^namespace customization`), "namespace", "only Tekton jobs can leave pod_namespace; remove it", true},
	{regexp.MustCompile(`^job specs require agent`), "agent", "only the kubernetes agent runs a pod; drop the image, size and other pod fields, with null if they are inherited", false},
}

func explain(complaint string, job *tree.Node, partial bool, report diag.Reporter) {
	for _, e := range explanations {
		match := e.complaint.FindStringSubmatchIndex(complaint)
		if match == nil {
			continue
		}
		if e.fromSettings && partial {
			return
		}
		fill := func(template string) string { return string(e.complaint.ExpandString(nil, template, complaint, match)) }
		keys := strings.SplitN(fill(e.field), " ", 2)
		at := job.Pos
		message := fill(e.message)
		if field := job.Get(keys...); field != nil {
			at = field.Pos
		} else if e.message == alsoInPreset && job.Get("extraContainers") == nil {
			message = "two presets that this job takes both set it; drop one of their labels"
		}
		report.Errorf(at, strings.Join(keys, "."), "%s", message)
		return
	}
	report.Errorf(job.Pos, "", "Prow refuses it: %s", complaint)
}
