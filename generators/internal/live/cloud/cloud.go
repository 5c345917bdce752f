// Package cloud signs a command in to a fleet's AWS account.
package cloud

import (
	"context"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
)

const signInTimeout = 15 * time.Second

// Account is a session with the user's own credentials.
type Account struct{ config aws.Config }

// SignIn refuses credentials for another account than the fleet's. The fleet must have a home.
func SignIn(ctx context.Context, model *fleet.Fleet) (*Account, error) {
	ctx, cancel := context.WithTimeout(ctx, signInTimeout)
	defer cancel()
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRegion(model.Home().Region), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, fmt.Errorf("reading AWS's settings: %w", err)
	}
	caller, err := sts.NewFromConfig(loaded).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return nil, fmt.Errorf("signing in to AWS: %w", err)
	}
	if account := aws.ToString(caller.Account); model.AWS != nil && account != model.AWS.Account {
		return nil, fmt.Errorf("your AWS credentials are for the account %s, and aws.account is %s; choose others with AWS_PROFILE", account, model.AWS.Account)
	}
	return &Account{loaded}, nil
}

// In returns the settings for clients in a cluster's region.
func (a *Account) In(cluster *fleet.Cluster) aws.Config {
	regional := a.config.Copy()
	regional.Region = cluster.Region
	return regional
}

// Endpoint is how a cluster is reached.
type Endpoint struct {
	*clientcmdapi.Cluster
	ARN string
}

// Endpoint asks EKS.
func (a *Account) Endpoint(ctx context.Context, cluster *fleet.Cluster) (Endpoint, error) {
	found, err := eks.NewFromConfig(a.In(cluster)).DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &cluster.EKSName})
	if err != nil {
		return Endpoint{}, fmt.Errorf("looking for the cluster %s in %s: %w", cluster.EKSName, cluster.Region, err)
	}
	described := found.Cluster
	if described.Endpoint == nil || described.CertificateAuthority == nil {
		return Endpoint{}, fmt.Errorf("the cluster %s is %s, and has no endpoint yet", cluster.EKSName, described.Status)
	}
	authority, err := base64.StdEncoding.DecodeString(aws.ToString(described.CertificateAuthority.Data))
	return Endpoint{&clientcmdapi.Cluster{Server: *described.Endpoint, CertificateAuthorityData: authority}, aws.ToString(described.Arn)}, err
}
