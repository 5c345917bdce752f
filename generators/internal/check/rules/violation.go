package rules

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Violation is one way in which a job breaks a rule.
type Violation struct {
	Rule *Rule
	// About tells it from the job's other violations of the rule, such as by the secret's name.
	About string
	What  string
	// Waiver is the job's waiver of the rule, and Excuse the violation's line in the baseline. At most one is set.
	Waiver, Excuse *tree.Node
	// Earlier is set by ViolationsSince, if the job broke the rule in this way already.
	Earlier *Violation

	// field is the path to the part of the job at fault, as far as that is known.
	field []string
	// at is set where the fault lies in no field of the job.
	at diag.Pos
	// wholeFolder is set if one line of the baseline excuses all the jobs in and below that folder.
	wholeFolder string
	// aboutPart means that About is a part of the job, such as its memory, and not a name that an edit can replace.
	aboutPart bool
}

func (v Violation) applies() bool { return !v.Rule.Off() && v.Waiver == nil }

// Reported says whether `check` reports the violation.
func (v Violation) Reported() bool { return v.applies() && v.Excuse == nil }

// IsNew says whether a violation from ViolationsSince is the change's doing. A line of the baseline
// that happens to cover it does not make it old.
func (v Violation) IsNew() bool { return v.applies() && v.Earlier == nil }

// Violations returns those of every rule, even one that is off, waived or in the baseline.
func (j *Job) Violations() (all []Violation) {
	for i := range j.checker.rules {
		all = append(all, j.violationsOf(&j.checker.rules[i])...)
	}
	return all
}

// Waiver returns the job's waiver of a rule, or nil.
func (j *Job) Waiver(rule string) *tree.Node {
	if j.checker.enforcesTrust() && slices.Contains(TrustRules, rule) {
		return nil
	}
	return j.Fields.Get("waive", rule)
}

func (j *Job) violationsOf(rule *Rule) []Violation {
	found := rule.check(j)
	for i := range found {
		v := &found[i]
		v.Rule = rule
		v.Waiver = j.Waiver(rule.Name)
		if v.Waiver == nil {
			v.Excuse = j.checker.excuses[j.BaselinePath(*v)]
		}
	}
	return found
}

// ViolationsSince is Violations for a job that was made from another, by an edit, a move or a copy.
// The origin may belong to another Checker.
//
// The job broke a rule already if its origin broke it over the same thing, or over one that has been
// replaced, such as its old image. Where the rule depends on the cluster, that must be the same too.
func (j *Job) ViolationsSince(origin *Job) (all []Violation) {
	for i := range j.checker.rules {
		rule := &j.checker.rules[i]
		now := j.violationsOf(rule)
		onOtherCluster := rule.ByCluster && j.On.Name != origin.On.Name
		if len(now) > 0 && !onOtherCluster {
			was := origin.violationsOf(rule)
			for k := range now {
				now[k].Earlier = counterpart(now[k], was, now)
			}
		}
		all = append(all, now...)
	}
	return all
}

// counterpart finds v among one rule's violations before the change.
func counterpart(v Violation, was, now []Violation) (replaced *Violation) {
	for i, earlier := range was {
		if earlier.About == v.About {
			return &was[i]
		}
		remains := slices.ContainsFunc(now, func(later Violation) bool { return later.About == earlier.About })
		if !remains && !earlier.aboutPart {
			replaced = &was[i]
		}
	}
	return replaced
}
