package connect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
)

// credentials are the keys and values of the App's Secret.
type credentials map[string]string

// vault is where they are kept.
type vault interface {
	fmt.Stringer
	// read returns none if there are none yet.
	read(context.Context) (credentials, error)
	write(context.Context, credentials) error
}

func (s *Session) vault(ctx context.Context) (vault, error) {
	service := s.Fleet.Service()
	if s.Fleet.Installation == nil || service == nil {
		return nil, errors.New("the App is for a Prow that Bowsprit installs, and prow/ has no installation")
	}
	secret := s.Fleet.AppSecret()
	if secret.Remote == "" {
		cluster, err := s.home()
		return inCluster{cluster, client.ObjectKey{Namespace: secret.Namespace, Name: secret.Name}}, err
	}
	account, err := s.signIn(ctx)
	if err != nil {
		return nil, err
	}
	return inSecretsManager{secretsmanager.NewFromConfig(account.In(service)), secret.Remote}, nil
}

type inSecretsManager struct {
	api  *secretsmanager.Client
	name string
}

func (v inSecretsManager) String() string { return v.name + " in Secrets Manager" }

func (v inSecretsManager) read(ctx context.Context) (found credentials, _ error) {
	// Getting the value gives the same error for a secret that is missing as for one that is empty.
	described, err := v.api.DescribeSecret(ctx, &secretsmanager.DescribeSecretInput{SecretId: &v.name})
	if err != nil {
		return nil, fmt.Errorf("%s must exist; apply generated/aws/ first: %w", v, err)
	} else if len(described.VersionIdsToStages) == 0 {
		return nil, nil
	}
	value, err := v.api.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &v.name})
	if err != nil {
		return nil, err
	} else if json.Unmarshal([]byte(aws.ToString(value.SecretString)), &found) != nil {
		return nil, fmt.Errorf("%s is not a JSON object of strings", v) // The decoder's error could quote it.
	}
	return found, nil
}

func (v inSecretsManager) write(ctx context.Context, values credentials) error {
	text, _ := json.Marshal(values) // Strings always encode.
	_, err := v.api.PutSecretValue(ctx, &secretsmanager.PutSecretValueInput{SecretId: &v.name, SecretString: new(string(text))})
	return err
}

type inCluster struct {
	cluster *kube.Cluster
	key     client.ObjectKey
}

func (v inCluster) String() string { return "the Secret " + v.key.String() + " on " + v.cluster.Name }

func (v inCluster) read(ctx context.Context) (credentials, error) {
	var secret corev1.Secret
	err := v.cluster.Get(ctx, v.key, &secret)
	found := credentials{}
	for key, value := range secret.Data {
		found[key] = string(value)
	}
	return found, client.IgnoreNotFound(err)
}

func (v inCluster) write(ctx context.Context, values credentials) error {
	if err := addNamespace(ctx, v.cluster, v.key.Namespace); err != nil {
		return err
	}
	return v.cluster.Put(ctx, newSecret(v.key, nil, values))
}

func newSecret(key client.ObjectKey, labels, values map[string]string) *corev1.Secret {
	secret := &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: labels}, Data: map[string][]byte{},
	}
	for name, value := range values {
		secret.Data[name] = []byte(value)
	}
	return secret
}
