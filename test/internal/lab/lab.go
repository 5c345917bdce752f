// Package lab runs a fleet on one machine: real control planes, Argo CD, Prow and Karpenter, with stand-ins
// for AWS, GitHub and cluster-autoscaler. docs/lab.md describes it.
package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/go-logr/logr"
	"k8s.io/client-go/tools/clientcmd"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/argocd"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/gitrepo"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/eks"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/s3"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

// The default clusters.
const (
	Service = "service"
	Build   = "eks-prow-build-cluster"
)

// Options describe a lab.
type Options struct {
	// Dir gets the state and the logs. It must be empty or missing.
	Dir string
	// Clusters defaults to Service and Build. Argo CD runs on the first.
	Clusters []ClusterOptions
	// Programs run in addition to Prow's, Karpenter and our controller.
	Programs workload.Programs
	// Platform defaults to Current.
	Platform Platform
}

// Lab is a running lab.
type Lab struct {
	Dir string
	// Kubeconfig is the path of a file with an administrator's context for each cluster.
	Kubeconfig string
	Clusters   []*Cluster
	ArgoCD     *argocd.ArgoCD
	// Repo is the fleet's repository. It starts empty.
	Repo *gitrepo.Repo
	// ProwRepo stands for Prow's repository, and its one commit holds only ProwCRDPath.
	ProwRepo    *gitrepo.Repo
	ProwCommit  string
	AutoScaling *asg.Cloud
	EKS         *eks.Server
	GitHub      *github.Server
	IAM         *iam.Authority
	S3          *s3.Server
	SQS         *sqs.Server

	stops []func()
}

// Start returns when every cluster has its nodes and Argo CD is ready. ctx bounds only the start.
func Start(ctx context.Context, opts Options) (*Lab, error) {
	ctrllog.SetLogger(logr.Discard()) // It prints a stack trace if left unset. Only the first call counts.
	dir, err := filepath.Abs(opts.Dir)
	if err != nil {
		return nil, err
	}
	if len(opts.Clusters) == 0 {
		opts.Clusters = []ClusterOptions{{Name: Service}, {Name: Build}}
	}
	l := &Lab{Dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig")}
	if err := l.start(ctx, opts); err != nil {
		l.Stop()
		return nil, err
	}
	return l, nil
}

func (l *Lab) start(ctx context.Context, opts Options) error {
	tools, err := findTools(opts.Platform)
	if err != nil {
		return err
	}
	deckData := filepath.Join(l.Dir, "deck")
	if err := tools.linkDeckData(deckData); err != nil {
		return err
	}
	programs := workload.ProwPrograms(tools.bin, deckData)
	programs["bowsprit-controller"] = workload.Controller(tools.bin)
	if programs[karpenterImage], err = karpenterProgram(tools.platformBin, l.Dir); err != nil {
		return err
	}
	maps.Copy(programs, opts.Programs)

	if l.Repo, err = gitrepo.Init(ctx, filepath.Join(l.Dir, "repo")); err != nil {
		return err
	}
	// Bowsprit takes the fleet's name on GitHub from the end of its URL.
	if err = l.Repo.Alias(filepath.Join(l.Dir, "example", "fleet")); err != nil {
		return err
	}
	if l.ProwRepo, err = tools.prowRepo(ctx, filepath.Join(l.Dir, "prow")); err != nil {
		return err
	}
	if l.ProwCommit, err = l.ProwRepo.Head(ctx); err != nil {
		return err
	}
	if l.GitHub, err = github.Start(filepath.Join(l.Dir, "github")); err != nil {
		return err
	}
	l.IAM = &iam.Authority{Module: filepath.Join(l.Repo.Dir, "generated", "aws", "fleet.json")}
	l.S3, l.SQS, l.AutoScaling, l.EKS = s3.Start(l.IAM), sqs.Start(l.IAM), asg.Start(l.IAM), eks.Start(l.IAM)
	l.stops = append(l.stops, l.GitHub.Close, l.S3.Close, l.SQS.Close, l.AutoScaling.Close, l.EKS.Close)

	if err := l.startClusters(ctx, opts.Clusters, tools.platformBin, programs); err != nil {
		return err
	}
	var planes []*cluster.Cluster
	for _, c := range l.Clusters {
		planes = append(planes, c.Cluster)
		l.EKS.Add(c.Name, asg.Region, c.Config)
	}
	if err := clientcmd.WriteToFile(cluster.Kubeconfig(planes...), l.Kubeconfig); err != nil {
		return err
	}
	if l.ArgoCD, err = argocd.Start(ctx, argocd.Options{
		Bin: tools.platformBin, Source: tools.argoCD, Clusters: planes,
		Dir: filepath.Join(l.Dir, "argocd"), Logs: filepath.Join(l.Dir, "logs"),
	}); err != nil {
		return err
	}
	l.stops = append(l.stops, l.ArgoCD.Stop)
	return nil
}

// AWSEnv leads the AWS SDK to the stand-ins.
func (l *Lab) AWSEnv() []string {
	return []string{
		"AWS_REGION=" + asg.Region, // EKS sets it along with a pod's role.
		"AWS_ENDPOINT_URL_S3=" + l.S3.URL(), "AWS_ENDPOINT_URL_SQS=" + l.SQS.URL(), "AWS_ENDPOINT_URL_AUTO_SCALING=" + l.AutoScaling.URL(),
		"AWS_ENDPOINT_URL_EKS=" + l.EKS.URL, "AWS_ENDPOINT_URL_STS=" + l.EKS.URL,
	}
}

// Stop ends every process. The logs and repositories stay.
func (l *Lab) Stop() {
	for _, stop := range slices.Backward(l.stops) {
		stop()
	}
	l.stops = nil
}

// Cluster returns a cluster by name. It panics if there is none, which is a mistake in the test.
func (l *Lab) Cluster(name string) *Cluster {
	i := slices.IndexFunc(l.Clusters, func(c *Cluster) bool { return c.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("the lab has no cluster %q", name))
	}
	return l.Clusters[i]
}

// Push commits the work tree of Repo, tells Argo CD at once, and returns the revision.
func (l *Lab) Push(ctx context.Context, message string) (string, error) {
	revision, err := l.Repo.Commit(ctx, message)
	if err != nil {
		return "", err
	}
	return revision, l.ArgoCD.Refresh(ctx)
}

// WaitSynced waits until every Application is Synced and Healthy at a revision of Repo. Its error
// includes Problems.
func (l *Lab) WaitSynced(ctx context.Context, revision string) error {
	if err := l.ArgoCD.WaitSynced(ctx, l.Repo.URL(), revision); err != nil {
		return errors.Join(err, l.Problems())
	}
	return nil
}

// Problems reports each process that has died and each container that is not ready, with the end
// of its log. It is nil if there is none.
func (l *Lab) Problems() error {
	errs := []error{l.ArgoCD.Err()}
	for _, c := range l.Clusters {
		errs = append(errs, c.Err(), c.Workloads.Problems())
	}
	return errors.Join(errs...)
}
