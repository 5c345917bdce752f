package rules

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

func presetDefined(j *Job) (found []Violation) {
	labels := j.Final.Base().Labels
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		values, defined := j.checker.presetLabels[label]
		turnedOff := defined && labels[label] == "false"
		if !strings.HasPrefix(label, "preset-") || slices.Contains(values, labels[label]) || turnedOff {
			continue
		}
		what := fmt.Sprintf("no preset has the label %s", label)
		if defined {
			what += fmt.Sprintf(" with the value %q", labels[label])
		} else if nearest, likely := diag.Nearest(label, slices.Sorted(maps.Keys(j.checker.presetLabels))); likely {
			what += ", but one has " + nearest
		}
		found = append(found, Violation{About: label, What: what, field: []string{"labels", label}})
	}
	return found
}

// Kubernetes always pulls :latest and an untagged image unless told otherwise, but not :latest-master.
func latestPulled(j *Job) (found []Violation) {
	for _, c := range j.containers() {
		_, tag, _ := strings.Cut(path.Base(c.Image), ":")
		pinned := strings.Contains(c.Image, "@")
		floats := tag == "" || strings.HasPrefix(tag, "latest")
		pulledByDefault := tag == "" || tag == "latest"
		pulled := c.ImagePullPolicy == corev1.PullAlways || (c.ImagePullPolicy == "" && pulledByDefault)
		if c.Image != "" && floats && !pinned && !pulled {
			found = append(found, Violation{About: c.Image, What: c.Image + " is not always pulled", field: []string{"image"}})
		}
	}
	return found
}

var plainName = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`)

func jobName(j *Job) []Violation {
	if plainName.MatchString(j.Name) {
		return nil
	}
	return []Violation{{What: "its name is not lower case with hyphens"}}
}

func contextIsName(j *Job) []Violation {
	if context := j.Final.Context(); j.Final.Presubmit != nil && context != j.Name {
		return []Violation{{What: fmt.Sprintf("its context is %q", context), field: []string{"context"}}}
	}
	return nil
}

// Prow refuses two jobs of one name only if it finds the same text in both lists of branches. This
// also tries each name that either lists against the other's patterns.
func disjointBranches(j *Job) []Violation {
	if j.Final.Presubmit == nil {
		return nil
	}
	for _, other := range j.checker.presubmits[j.Repo()].named(j.Name) {
		if other.Own == j.Own {
			continue
		}
		for _, branch := range prowjob.PlainBranches(slices.Concat(j.Final.Brancher().Branches, other.Final.Brancher().Branches)) {
			if j.Final.Presubmit.CouldRun(branch) && other.Final.Presubmit.CouldRun(branch) {
				return []Violation{{What: fmt.Sprintf("the job at %s has the same name, and both run on %s", other.Pos, branch), field: []string{"branches"}}}
			}
		}
	}
	return nil
}

func rerunCommand(j *Job) (found []Violation) {
	if j.Final.Presubmit == nil {
		return nil
	}
	command := j.Final.Presubmit.RerunCommand
	for _, other := range j.checker.presubmits[j.Repo()].mayStartOn(command) {
		if other.Name == j.Name {
			continue
		}
		if other.Final.Presubmit.TriggerMatches(command) && j.Final.Brancher().Intersects(other.Final.Brancher()) {
			found = append(found, Violation{About: other.Name, What: fmt.Sprintf("%q also starts %s", command, other.Name), field: []string{"rerun_command"}})
		}
	}
	return found
}

func knownFields(j *Job) (found []Violation) {
	if j.YAML == nil {
		return nil
	}
	for _, ignored := range j.YAML.Ignored {
		name := ignored.Field[strings.LastIndexByte(ignored.Field, '.')+1:]
		_, advice, _ := strings.Cut(ignored.Message, "; ")
		found = append(found, Violation{About: name, What: fmt.Sprintf("Prow ignores the field %s (%s)", name, advice), at: ignored.Pos})
	}
	return found
}
