package diff

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/bowsprit-ci/bowsprit/generators/internal/render/terraform"
)

// losses judges each entry that a map had. change returns what befalls one that stays, or "".
func losses[T any](noun string, before, after map[string]T, change func(was, is T) string) (messages []string) {
	for _, key := range slices.Sorted(maps.Keys(before)) {
		fate := "is destroyed"
		if is, stays := after[key]; stays {
			fate = change(before[key], is)
		}
		if fate != "" {
			messages = append(messages, fmt.Sprintf("the %s %s %s", noun, key, fate))
		}
	}
	return messages
}

func replacedIfChanged[T comparable](was, is T) string {
	if was != is {
		return "is replaced"
	}
	return ""
}

func moduleLosses(before, after *terraform.Data) []string {
	if before.Account != after.Account || before.Partition != after.Partition {
		return []string{"the module moves to another account, where everything is made anew"}
	}
	made := func(clusters map[string]terraform.Cluster) map[string]terraform.Cluster {
		clusters = maps.Clone(clusters)
		maps.DeleteFunc(clusters, func(_ string, cluster terraform.Cluster) bool { return cluster.Create == nil })
		return clusters
	}
	// moved reports whether a cluster's nodes must be made again.
	moved := func(name string) bool {
		was, is := before.Clusters[name], after.Clusters[name]
		inNewNetwork := is.Create != nil && len(is.Subnets) == 0 && before.Networks[was.Region] != after.Networks[is.Region]
		return was.EKSName != is.EKSName || was.Region != is.Region || !slices.Equal(was.Subnets, is.Subnets) || inNewNetwork
	}
	return slices.Concat(
		losses("bucket", before.Buckets, after.Buckets, func(was, is terraform.Bucket) string {
			if is.LogDays > 0 && (was.LogDays == 0 || is.LogDays < was.LogDays) {
				return fmt.Sprintf("loses the logs that are over %d days old", is.LogDays)
			}
			return replacedIfChanged(before.Region, after.Region)
		}),
		losses("network in", before.Networks, after.Networks, replacedIfChanged),
		losses("cluster", made(before.Clusters), made(after.Clusters), func(was, is terraform.Cluster) string {
			type fixed struct {
				name, region, role, nodeRole string
				network                      terraform.Network
			}
			of := func(c terraform.Cluster, d *terraform.Data) fixed {
				if len(c.Subnets) > 0 {
					d = &terraform.Data{}
				}
				return fixed{c.EKSName, c.Region, c.Create.Role, c.Create.AutoModeRole, d.Networks[c.Region]}
			}
			return replacedIfChanged(of(was, before), of(is, after))
		}),
		losses("node group", before.Groups, after.Groups, func(was, is terraform.Group) string { return groupFate(was, is, moved(is.Cluster)) }),
		losses("repository", before.Repositories, after.Repositories, replacedIfChanged),
		losses("secret", before.Secrets, after.Secrets, replacedIfChanged),
		losses("queue", before.Queues, after.Queues, func(was, is terraform.Queue) string { return replacedIfChanged(was.Region, is.Region) }),
		losses("certificate of", before.Certificates, after.Certificates, func(_, _ terraform.Certificate) string { return replacedIfChanged(before.Region, after.Region) }),
		retagged(before, after),
		upheavals(before, after),
		losses("role", before.Roles, after.Roles, func(_, _ terraform.Role) string { return "" }),
	)
}

// groupFate passes over most changes to a group that is not managed, since they reach only its new nodes.
func groupFate(was, is terraform.Group, clusterMoved bool) string {
	otherMachines := !slices.Equal(was.InstanceTypes, is.InstanceTypes) || was.Spot != is.Spot
	otherPlace := was.Zone != is.Zone || was.OneZone != is.OneZone
	switch {
	case clusterMoved, was.Managed != is.Managed, was.FullName != is.FullName, is.Managed && (otherMachines || otherPlace):
		return "is replaced, and its nodes end without waiting for jobs; add a group of another name, and drain this one first"
	case is.Managed && is.Min > was.Max:
		return "gets a min above the nodes that it can have now, which EKS refuses; raise its max and scale it up first"
	case is.Managed && (was.DiskGiB != is.DiskGiB || was.MetadataHops != is.MetadataHops):
		return "gets a new launch template, for which EKS replaces its nodes without waiting for jobs"
	}
	return ""
}

// upheavals are the changes to a cluster that take more than an apply.
func upheavals(before, after *terraform.Data) (messages []string) {
	for _, name := range slices.Sorted(maps.Keys(before.Clusters)) {
		was := before.Clusters[name]
		is, stays := after.Clusters[name]
		if stays && was.IRSA != is.IRSA {
			messages = append(messages, "the pods of "+name+" get their roles in another way, and lose AWS from the apply until they restart; "+
				"a sync restarts ours, so merge at once, run `bowsprit connect clusters`, and restart Argo CD and the charts")
		}
		if was.Create != nil && is.Create != nil && semver.Compare("v"+is.Create.Version, "v"+was.Create.Version) < 0 {
			messages = append(messages, "the cluster "+name+" goes back to an older Kubernetes, which the apply cannot do")
		}
	}
	return messages
}

// retagged tells that the tags of instances are in each launch template.
func retagged(before, after *terraform.Data) []string {
	isManaged := func(group terraform.Group) bool { return group.Managed }
	if maps.Equal(before.Tags, after.Tags) || !slices.ContainsFunc(slices.Collect(maps.Values(before.Groups)), isManaged) {
		return nil
	}
	return []string{"the tags change, for which EKS replaces the nodes of every managed group without waiting for jobs"}
}
