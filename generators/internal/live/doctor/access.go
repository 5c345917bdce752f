package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/controllers"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
)

// checkAccess follows each program's way to each build cluster: its kubeconfig, its role's access entry, and its group's rights.
func (d *Doctor) checkAccess(ctx context.Context, service *kube.Cluster) {
	for _, cluster := range d.Fleet.Rendered() {
		c := d.check("access", cluster)
		var programs []string
		for _, program := range controllers.ServicePrograms(d.Fleet) {
			if program.KubeconfigSecret != "" && program.Rights[cluster.Name] != nil && d.reached[cluster] != nil {
				programs = append(programs, program.Name)
				d.checkProgramsAccess(ctx, c, service, program, cluster)
			}
		}
		if programs != nil {
			c.pass("%s have their rights", strings.Join(programs, ", "))
		}
	}
}

func (d *Doctor) checkProgramsAccess(ctx context.Context, c *check, service *kube.Cluster, program prow.Program, cluster *fleet.Cluster) {
	live, key := d.reached[cluster], client.ObjectKey{Namespace: d.Fleet.ProwNamespace(), Name: program.KubeconfigSecret}
	var secret corev1.Secret
	if err := service.Get(ctx, key, &secret); err != nil {
		if c.isMissing(err) {
			c.fail(connectClusters, "the Secret %s on %s does not exist", key, service.Name)
		}
		return
	}
	_, config := kube.KubeconfigFor(&secret, cluster.Name)
	if config == nil {
		c.fail(connectClusters, "no kubeconfig in the Secret %s has the context %s", key, cluster.Name)
		return
	} else if server := kube.Server(config, cluster.Name); server != live.Config.Host {
		c.fail(connectClusters, "the kubeconfig in the Secret %s leads to %s, and yours to %s", key, server, live.Config.Host)
		return
	}
	may, isItself := asksAs(live, program, config.AuthInfos[config.Contexts[cluster.Name].AuthInfo])
	if !isItself {
		d.checkAccessEntry(ctx, c, program, cluster)
	}
	for _, request := range requests(program.Rights[cluster.Name]) {
		switch allowed, err := may(ctx, request); {
		case isItself && apierrors.IsUnauthorized(err):
			c.fail("put new credentials there", "the cluster refuses the credentials in the Secret %s", key)
		case err != nil:
			c.skip("%v", err)
		case !allowed:
			c.fail(fmt.Sprintf("%s, and see that it signs in to the group %s", d.sync(cluster), program.Group()), "%s may not %s %s", program.Name, request.Verb, request.Resource)
		default:
			continue
		}
		return
	}
}

type asker func(context.Context, authorizationv1.ResourceAttributes) (allowed bool, err error)

// asksAs uses the program's own credentials if they are in its kubeconfig, and otherwise asks about its group.
// It never runs a command, or reads a file, that a Secret names.
func asksAs(live *kube.Cluster, program prow.Program, user *clientcmdapi.AuthInfo) (_ asker, isItself bool) {
	if user == nil || user.Token == "" && user.ClientCertificateData == nil {
		return func(ctx context.Context, request authorizationv1.ResourceAttributes) (bool, error) {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{Groups: []string{program.Group()}, ResourceAttributes: &request}}
			err := live.Create(ctx, review)
			return review.Status.Allowed, err
		}, false
	}
	config := rest.AnonymousClientConfig(live.Config)
	config.BearerToken, config.CertData, config.KeyData = user.Token, user.ClientCertificateData, user.ClientKeyData
	config.Impersonate = rest.ImpersonationConfig{UserName: user.Impersonate, Groups: user.ImpersonateGroups}
	own, failure := client.New(config, client.Options{Scheme: live.Scheme(), Mapper: live.RESTMapper()})
	return func(ctx context.Context, request authorizationv1.ResourceAttributes) (bool, error) {
		if failure != nil {
			return false, failure
		}
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &request}}
		err := own.Create(ctx, review)
		return review.Status.Allowed, err
	}, true
}

func requests(rights prow.Rights) (all []authorizationv1.ResourceAttributes) {
	for _, namespace := range slices.Sorted(maps.Keys(rights)) {
		for _, rule := range rights[namespace] {
			for _, verb := range rule.Verbs {
				resource, subresource, _ := strings.Cut(rule.Resources[0], "/")
				request := authorizationv1.ResourceAttributes{Namespace: namespace, Verb: verb, Group: rule.APIGroups[0], Resource: resource, Subresource: subresource}
				if len(rule.ResourceNames) > 0 {
					request.Name = rule.ResourceNames[0]
				}
				all = append(all, request)
			}
		}
	}
	return all
}

func (d *Doctor) checkAccessEntry(ctx context.Context, c *check, program prow.Program, cluster *fleet.Cluster) {
	role := program.Identity.ARN
	if d.account == nil || role == "" {
		c.skip("whether EKS lets the programs' roles in, which takes AWS credentials and the roles' names")
		return
	}
	found, err := eks.NewFromConfig(d.account.In(cluster)).DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: &cluster.EKSName, PrincipalArn: &role})
	fix := func(verb string) string {
		if program.Identity.Name != "" {
			return applyModule
		}
		return fmt.Sprintf("aws eks %s-access-entry --region %s --cluster-name %s --principal-arn %s --kubernetes-groups %s, with each group that the role needs", verb, cluster.Region, cluster.EKSName, role, program.Group())
	}
	switch _, isMissing := errors.AsType[*ekstypes.ResourceNotFoundException](err); {
	case isMissing:
		c.fail(fix("create"), "%s, the role of %s, has no access entry", role, program.Name)
	case err != nil:
		c.skip("%v", err)
	case !slices.Contains(found.AccessEntry.KubernetesGroups, program.Group()):
		c.fail(fix("update"), "the access entry of %s lacks the group %s", role, program.Group())
	}
}
