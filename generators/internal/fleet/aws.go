package fleet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

// AWS is the account that the module in generated/aws/ is for.
type AWS struct {
	Pos      diag.Pos          `json:"-"`
	Account  string            `json:"account"`
	Name     string            `json:"name"`
	Identity string            `json:"identity"`
	Existing []string          `json:"existing"`
	LogDays  int32             `json:"logDays"`
	Tags     map[string]string `json:"tags"`
	Network  *Network          `json:"network"`
	State    *StateBucket      `json:"state"`
	AsChild  bool              `json:"asChild"`
}

// Network is a VPC to make.
type Network struct {
	CIDR string `json:"cidr"`
}

// StateBucket keeps the module's state.
type StateBucket struct {
	Bucket string `json:"bucket"`
	Region string `json:"region"`
}

// EKS is what the module does with a cluster.
type EKS struct {
	Create  bool     `json:"create"`
	Subnets []string `json:"subnets"`
	Admins  []string `json:"admins"`
	AddOns  []string `json:"addOns"`
}

// NetworkTag is on the module's VPC and its private subnets. Its value is AWS.Name.
const NetworkTag = "bowsprit.dev/network"

// ByIRSA reports whether pods get their roles by an annotation, and not by Pod Identity.
func (a *AWS) ByIRSA() bool { return a.Identity == "irsa" }

// Makes reports whether the module makes one of the things that aws.existing can list.
func (a *AWS) Makes(what string) bool { return !slices.Contains(a.Existing, what) }

// Repository is the name of the ECR repository for the controllers' image.
func (a *AWS) Repository() string { return a.Name + "-controller" }

// longestName is that of a role, and of an EventBridge rule.
const longestName = 64

// NameInAWS is the name of something that the module makes for the cluster.
func (c *Cluster) NameInAWS(purpose string) string {
	name := c.AWS.Name + "-" + c.Name + "-" + purpose
	if len(name) <= longestName {
		return name
	}
	suffix := fmt.Sprintf("-%.4x", sha256.Sum256([]byte(name)))
	return name[:longestName-len(suffix)] + suffix
}

// Partition is the part of AWS that the cluster's region is in, as an ARN names it.
func (c *Cluster) Partition() string {
	switch {
	case strings.HasPrefix(c.Region, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(c.Region, "us-gov-"):
		return "aws-us-gov"
	}
	return "aws"
}

func (c *Cluster) awsDomain() string {
	if c.Partition() == "aws-cn" {
		return "amazonaws.com.cn"
	}
	return "amazonaws.com"
}

// RoleARN is the ARN of the account's role with this name.
func (c *Cluster) RoleARN(name string) string {
	return "arn:" + c.Partition() + ":iam::" + c.AWS.Account + ":role/" + name
}

// Identity is the IAM role of a program's pods. It is zero if nothing says which they have.
type Identity struct {
	ARN string
	// Name is the role's, if the module makes it.
	Name string
	// ByIRSA means that the service account must name the role.
	ByIRSA bool
}

// Identity prefers a written role to the module's.
func (c *Cluster) Identity(program, written string) Identity {
	if c.AWS != nil {
		name := c.NameInAWS(program)
		// Somebody who spells the module's own role out must not have it destroyed.
		if arn := c.RoleARN(name); cmp.Or(written, arn) == arn {
			return Identity{ARN: arn, Name: name, ByIRSA: c.AWS.ByIRSA()}
		}
	}
	return Identity{ARN: written, ByIRSA: written != ""}
}

// ProwIdentity is that of a program on the service cluster which uses the bucket or build clusters.
func (f *Fleet) ProwIdentity(program string, settings Component) Identity {
	return f.Service().Identity(program, cmp.Or(settings.RoleARN, ptr.Deref(f.Installation, Installation{}).RoleARN))
}

// AutoscalerIdentity is cluster-autoscaler's.
func (c *Cluster) AutoscalerIdentity() Identity {
	return c.Identity("autoscaler", c.Autoscaler.RoleARN)
}

// RemovalIdentity is the removal controller's.
func (c *Cluster) RemovalIdentity() Identity {
	return c.Identity("removal", c.Drain.Controller.RoleARN)
}

// KarpenterIdentity is that of a Karpenter that we render.
func (c *Cluster) KarpenterIdentity() Identity { return c.Identity("karpenter", c.Karpenter.RoleARN) }

// The purposes in the names of the module's queues, and of the role of nodes that EKS does not launch for a managed group.
const (
	NoticeQueue    = "notices"
	KarpenterQueue = "karpenter"
	OwnNodes       = "own-nodes"
)

// ModuleQueue is the URL of the queue that the module would make for a purpose.
func (c *Cluster) ModuleQueue(purpose string) string {
	return "https://sqs." + c.Region + "." + c.awsDomain() + "/" + c.AWS.Account + "/" + c.NameInAWS(purpose)
}

// InModuleNetwork reports whether the module makes the cluster's subnets.
func (c *Cluster) InModuleNetwork() bool { return c.EKS.Create && len(c.EKS.Subnets) == 0 }

// Rendered returns the clusters that are not external.
func (f *Fleet) Rendered() []*Cluster {
	return slices.DeleteFunc(slices.Clone(f.Clusters), func(c *Cluster) bool { return c.Role == RoleExternal })
}

// Home is the cluster whose region has the bucket and the image. It is nil if all are external.
func (f *Fleet) Home() *Cluster { return cmp.Or(append([]*Cluster{f.Service()}, f.Rendered()...)...) }

// addAWS runs before the clusters are read, since some of their defaults follow from it.
func (b *builder) addAWS(written *tree.Node) {
	if !written.Is(tree.Map) && !written.Broken() {
		return
	}
	aws := decodeSection[AWS](written, shapes().settings.Fields["aws"])
	if aws == nil {
		b.awsIsBroken = true
		return
	}
	aws.Pos, b.fleet.AWS = written.Pos, aws
	if aws.AsChild && aws.State != nil {
		b.findings.About(diag.Subject{}).Errorf(written.Get("state").Pos, "aws.state", "with asChild, the Terraform that calls the module keeps its state; remove one of the two")
	}
}

// followAccount gives a cluster the module's queues, where none is written.
func (c *Cluster) followAccount() {
	if c.AWS == nil || !c.Autoscaled() {
		return
	}
	c.Drain.QueueURL = cmp.Or(c.Drain.QueueURL, c.ModuleQueue(NoticeQueue))
	if c.Karpenter != nil && c.Karpenter.Mode == KarpenterRendered {
		c.Karpenter.QueueURL = cmp.Or(c.Karpenter.QueueURL, c.ModuleQueue(KarpenterQueue))
	}
}

// moduleImage is this release's image in the module's repository.
func (f *Fleet) moduleImage() string {
	home := f.Home()
	return f.AWS.Account + ".dkr.ecr." + home.Region + "." + home.awsDomain() + "/" + f.AWS.Repository() + ":" + version.Release
}
