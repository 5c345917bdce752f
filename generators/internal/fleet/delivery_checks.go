package fleet

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// checkAgreement finds settings that are each valid, and together break the fleet.
func (b *builder) checkAgreement() {
	report := b.findings.About(diag.Subject{})
	for _, key := range []string{"prowjob_namespace", "pod_namespace"} {
		if name := b.fleet.Config.Get(key); name.Value() != "" && len(validation.IsDNS1123Label(name.Text)) > 0 {
			report.Errorf(name.Pos, "config."+key, "%q cannot be a namespace; use lower-case letters, digits and hyphens", name.Text)
		}
	}
	if in := b.fleet.Installation; in != nil {
		b.fleet.Config.Get("plank").Walk(func(n *tree.Node) {
			if bucket, inS3 := strings.CutPrefix(n.Text, "s3://"); n.Key == "bucket" && inS3 && bucket != in.Bucket {
				report.ByRule(SettingsAgree).Warnf(n.Pos, "bucket", "installation.bucket is %s, and the generated IAM policies allow no other", in.Bucket)
			}
		})
	}
	inArgoCD := map[string]string{}
	for _, cluster := range b.fleet.Clusters {
		if cluster.Role == RoleExternal {
			continue
		}
		report := b.findings.About(diag.Subject{Kind: "cluster", Name: cluster.Name})
		if other, taken := inArgoCD[cluster.ArgoCDName]; taken {
			report.Errorf(cluster.Pos, "argoCDName", "%s is %q in Argo CD too; a cluster that runs Prow and jobs is declared once, with the role %q", other, cluster.ArgoCDName, RoleBoth)
		}
		inArgoCD[cluster.ArgoCDName] = cluster.Name
		if cluster.Autoscaled() {
			cluster.checkSelectors(report.ByRule(SettingsAgree))
		}
	}
}
