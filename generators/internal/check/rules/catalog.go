// Package rules holds jobs, as Prow will run them, to the fleet's rules.
package rules

import (
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Rule is something that every job must keep. Users' files hold the names, so those never change.
type Rule struct {
	Name        string
	Severity    diag.Severity
	Reason, Fix string
	// ByCluster means that a job may keep it on one cluster and break it on another.
	ByCluster bool
	check     func(*Job) []Violation
}

// The names of the rules that other packages act on.
const (
	Resources        = "resources"
	GCPAccess        = "gcp-access"
	TrustedPresubmit = "trusted-presubmit"
	TrustedFolder    = "trusted-folder"
	TrustBoundary    = "trust-boundary"
)

const knownFieldsRule = "known-fields"

// BuiltIn are the rules of every fleet. One added in a later release is a warning, unless a job that breaks it cannot run.
var BuiltIn = append([]Rule{
	{Resources, diag.Error, "The autoscaler sizes the cluster by requests, and a job without equal limits takes from its neighbours.", "Set size.", true, equalResources},
	{"fits-node", diag.Error, "Its pod would never be scheduled.", "Make it smaller, change where it may run, or add a node group or pool.", true, fitsNode},
	{"secret-offered", diag.Error, "Its pod would not start.", "Create the secret, and list it in the cluster's offers.secrets.", true, secretOffered},
	{"service-account-offered", diag.Error, "Its pod would be refused.", "Create the account, and list it in the cluster's offers.serviceAccounts.", true, serviceAccountOffered},
	{"boskos-pool-offered", diag.Error, "It would wait for a resource that never comes.", "Create the pool, and list it in the cluster's offers.boskosPools.", true, poolOffered},
	{"community-owned", diag.Warning, "Nobody may be able to mend it when its owner leaves.", "Hand it to the infrastructure leads, and set communityOwned: true on the offer.", true, communityOwned},
	{"preset-defined", diag.Error, "Prow ignores the label, so the job lacks what the preset was to give.", "Define the preset, or remove the label.", false, presetDefined},
	{GCPAccess, diag.Error, "It would fail there.", "Run it on a cluster with gcpAccess: true.", true, gcpAccess},
	{TrustedPresubmit, diag.Error, "Code from a pull request would reach that cluster's credentials.", "Run it on another cluster, or make it a postsubmit.", true, trustedPresubmit},
	{TrustedFolder, diag.Error, "Whoever can edit a trusted job has that cluster's credentials.", "Move it to a folder in rules.trustedFolders, or add this one.", true, trustedFolder},
	{TrustBoundary, diag.Error, "Whoever can edit that folder has the cluster's credentials.", "Move it into the trusted folder or one above it, or keep it from the job.", true, trustBoundary},
	{knownFieldsRule, diag.Error, "The job does not do what its YAML says.", "Correct the field, or remove it.", false, knownFields},
	{"size-cap", diag.Error, "One job could take a whole node.", "Make it smaller.", false, sizeCap},
	{"docker-socket", diag.Error, "That gives it the node, and every other job on it.", "Run Docker inside the pod instead.", false, dockerSocket},
	{"latest-pulled", diag.Warning, "Each node would run whichever version it pulled first.", `Pin a tag, or set imagePullPolicy: "Always".`, false, latestPulled},
	{"job-name", diag.Warning, "Names go into labels, URLs and /test commands.", "Use lower-case letters, digits, hyphens and dots.", false, jobName},
	{"disjoint-branches", diag.Error, "Both would run, and report under one name.", "Divide the branches between them.", false, disjointBranches},
	{"context-is-name", diag.Warning, "People look for a job by the name of its status.", "Remove context.", false, contextIsName},
	{"rerun-command", diag.Warning, "Rerunning one job would start the other.", "Remove trigger and rerun_command, or end the trigger with (\\s|$).", false, rerunCommand},
}, laterRules...)

// laterRules came after the first release, so each gives way to a fleet's own rule of the same name.
var laterRules = []Rule{
	{"pod-valid", diag.Error, "Kubernetes would refuse the pod.", "Correct the field.", false, podValid},
	{"pod-starts", diag.Error, "The pod would not start.", "Correct the field.", false, podStarts},
	{"fits-lifetime", diag.Warning, "Karpenter would delete a run that took so long.", "Shorten the timeout, or raise the pool's terminationGracePeriod.", true, fitsLifetime},
	{"env-order", diag.Warning, "Kubernetes expands only earlier variables, so the job gets the text as it is.", "Set that one first, or use it in a shell.", false, envOrder},
	{"shell-syntax", diag.Warning, "Kubernetes runs a command without a shell.", `Write command: ["sh", "-c", SCRIPT], or $(NAME) for a variable.`, false, shellSyntax},
	{"timing", diag.Warning, "That is seldom what is meant.", "Correct the field.", false, timing},
	{"known-values", diag.Warning, "Prow accepts it, and then does nothing.", "Correct the field.", false, knownValues},
	{"size-whole", diag.Warning, "A size replaces the inherited one whole.", "Give it both cpu and memory.", false, sizeWhole},
	{"null-drops", diag.Warning, "The job keeps the inherited value.", "Correct the name.", false, nullDrops},
	{"siblings-apart", diag.Warning, "Both would run, and report as one.", "Add the branch to that job's skip_branches.", false, siblingsApart},
	{"decorated", diag.Warning, "Nothing clones its repos, enforces a timeout or uploads its logs.", "Set decorate: true.", false, decorated},
	{"name-length", diag.Warning, "Prow cuts it short in labels, where it may then stand for two jobs.", "Shorten it.", false, nameLength},
	{"refs-distinct", diag.Warning, "One clone may replace the other.", "Remove it from extra_refs.", false, refsDistinct},
	{"field-applies", diag.Warning, "Prow ignores the field.", "Remove it, with null if it is inherited.", false, fieldApplies},
	{"rerun-allowed", diag.Warning, "On Gerrit, the comment would start nothing.", "Change trigger and rerun_command.", false, rerunAllowed},
	{"testgrid-annotation", diag.Warning, "TestGrid would ignore it, or refuse its whole configuration.", "Correct the annotation.", false, testGridAnnotation},
	{"testgrid-tab", diag.Warning, "TestGrid would refuse its whole configuration.", "Give each tab its own testgrid-tab-name.", false, testGridTab},
	{"testgrid-dashboard", diag.Warning, "TestGrid refuses a dashboard that it does not know.", "Correct the name, or add it to the list.", false, testGridDashboard},
}
