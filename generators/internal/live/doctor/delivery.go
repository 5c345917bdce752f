package doctor

import (
	"context"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/argocd"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/gitrev"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// application has the parts of Argo CD's type that tell how it is doing.
type application struct {
	Spec   argocd.ApplicationSpec
	Status struct {
		Sync           struct{ Status, Revision string }
		Health         struct{ Status string }
		OperationState struct{ Phase, Message string }
		Conditions     []struct{ Type, Message string }
	}
}

func (d *Doctor) checkDelivery(ctx context.Context) {
	delivery, home := d.Fleet.Delivery, d.reached[d.Fleet.Home()]
	c := d.check("Argo CD", nil)
	if delivery == nil || home == nil {
		c.skip("it takes delivery in prow/, and the context %s", d.Fleet.Home().Name)
		return
	}
	count, revisions := 0, map[string]bool{}
	for _, file := range []string{argocd.RootFile, argocd.ApplicationsFile} {
		objects, _ := kube.Objects(d.Files[path.Join(paths.ArgoCD, file)]) // We have just encoded them.
		for _, object := range objects {
			if object.GetKind() != "Application" {
				continue
			}
			var app application
			err := home.ReadCustom(ctx, argocd.APIVersion, object.GetKind(), client.ObjectKeyFromObject(object), &app)
			switch name := object.GetName(); {
			case c.isMissing(err) && name == argocd.RootName:
				c.fail(connectClusters, "the Application %s does not exist, so nothing is delivered", name)
				return
			case c.isMissing(err):
				c.fail("see to "+argocd.RootName+", which makes it", "the Application %s does not exist", name)
			case err == nil:
				count++
				if d.judgeApplication(c, name, app) && app.Spec.Source.RepoURL == delivery.RepoURL {
					revisions[app.Status.Sync.Revision] = true
				}
			}
		}
	}
	var settings corev1.ConfigMap
	if err := home.Get(ctx, client.ObjectKey{Namespace: delivery.Namespace, Name: "argocd-cm"}, &settings); c.isMissing(err) || err == nil && settings.Data[argocd.HealthKey] == "" {
		c.fail(connectClusters, "argocd-cm has no health check for Applications, so Prow does not wait for its CRD")
	}
	c.pass("%s are synced and healthy", diag.Count(count, "Application"))
	for revision := range revisions {
		d.checkRevision(revision)
	}
}

// judgeApplication reports whether the Application has synced a revision.
func (d *Doctor) judgeApplication(c *check, name string, app application) bool {
	status := app.Status
	for _, condition := range status.Conditions {
		switch condition.Type {
		case "InvalidSpecError":
			c.fail(connectClusters, "%s: %s", name, condition.Message)
			return false
		case "ComparisonError", "UnknownError":
			fix := fmt.Sprintf("see that Argo CD can reach its cluster and read %s of %s", app.Spec.Source.TargetRevision, app.Spec.Source.RepoURL)
			if d.Fleet.Delivery.OnlyChecked && app.Spec.Source.RepoURL == d.Fleet.Delivery.RepoURL {
				fix += ", which the workflow fleet-deliver.yml makes"
			}
			c.fail(fix, "%s gets no changes: %s", name, condition.Message)
			return false
		}
	}
	switch phase := status.OperationState.Phase; {
	case status.Sync.Status == "":
		c.fail("see that Argo CD's application controller runs", "Argo CD has not looked at %s", name)
	case status.Sync.Status != "Synced" && (phase == "Failed" || phase == "Error"):
		c.fail("mend that, and run argocd app sync "+name, "the sync of %s failed: %s", name, status.OperationState.Message)
	case status.Sync.Status != "Synced":
		c.fail("wait, or see why with argocd app get "+name, "%s is %s; its last sync said: %s", name, status.Sync.Status, status.OperationState.Message)
	case status.Health.Status != "Healthy":
		c.fail("see the failures below, or argocd app get "+name, "%s is %s", name, status.Health.Status)
	}
	return status.Sync.Status == "Synced"
}

// checkRevision is content with another commit than HEAD, if it delivers the same.
func (d *Doctor) checkRevision(revision string) {
	c := d.check("revision", nil)
	base, err := gitrev.Open(d.Root, revision)
	if err != nil {
		c.skip("Argo CD has synced %.12s, which this workspace's repository lacks; run git fetch", revision)
		return
	}
	changed, err := base.Changed(path.Join(output.Dir, paths.ProwOutput), path.Join(output.Dir, paths.Clusters), path.Join(output.Dir, paths.ArgoCD))
	if err != nil {
		c.skip("%v", err)
	} else if len(changed) > 0 {
		c.fail("bring this workspace and "+d.Fleet.Delivery.Followed()+" to the same commit; Argo CD looks every three minutes",
			"Argo CD has synced %.12s, which differs from this workspace in %s, such as %s", revision, diag.Count(len(changed), "generated file"), changed[0])
	}
	c.pass("Argo CD has synced %.12s, which is what this workspace has", revision)
}
