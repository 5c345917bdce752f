// Package servingcert issues and renews a webhook's certificate. Neither the Secret nor the CA bundle
// is in git, so Argo CD sees no drift.
package servingcert

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"maps"
	"net/http"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	interval = 2 * time.Second
	// ShortestLifetime leaves several rounds for each step of a renewal.
	ShortestLifetime = 20 * interval
)

// Keeper runs in every replica. It is a manager's Runnable.
type Keeper struct {
	Client kubernetes.Interface
	// Name is that of the Secret and of both webhook configurations.
	Namespace, Name string
	Services        []string
	Lifetime        time.Duration

	current atomic.Pointer[tls.Certificate]
}

// Start keeps the certificate until ctx ends.
func (k *Keeper) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		lostRace := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
		if err := retry.OnError(retry.DefaultRetry, lostRace, func() error { return k.sync(ctx) }); err != nil && !errors.Is(err, context.Canceled) {
			log.FromContext(ctx).Error(err, "Cannot keep the serving certificate")
		}
	}, interval)
	return nil
}

// NeedLeaderElection is false: every replica serves.
func (*Keeper) NeedLeaderElection() bool { return false }

// Certificate is for tls.Config.
func (k *Keeper) Certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if current := k.current.Load(); current != nil {
		return current, nil
	}
	return nil, errors.New("no certificate is published yet")
}

// Ready is a readiness check.
func (k *Keeper) Ready(*http.Request) error {
	_, err := k.Certificate(nil)
	return err
}

func (k *Keeper) sync(ctx context.Context) error {
	// Read before the Secret: if another replica publishes a newer bundle meanwhile, our update conflicts.
	configurations := k.Client.AdmissionregistrationV1().ValidatingWebhookConfigurations()
	configuration, err := configurations.Get(ctx, k.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	var hosts []string
	for _, service := range k.Services {
		hosts = append(hosts, service+"."+k.Namespace+".svc")
	}
	now := time.Now()
	stored, err := k.store(ctx, hosts, now)
	if err != nil {
		return err
	}
	certificates, _ := stored.valid(hosts, now)
	trusted := bundle(certificates)
	var clients []*admissionv1.WebhookClientConfig
	for i := range configuration.Webhooks {
		clients = append(clients, &configuration.Webhooks[i].ClientConfig)
	}
	if setBundle(clients, trusted) {
		if _, err := configurations.Update(ctx, configuration, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	// The gate serves whatever becomes of the other webhook.
	k.current.Store(serving(certificates, k.Lifetime, now))
	return k.trustForMutating(ctx, trusted)
}

func (k *Keeper) trustForMutating(ctx context.Context, trusted []byte) error {
	configurations := k.Client.AdmissionregistrationV1().MutatingWebhookConfigurations()
	configuration, err := configurations.Get(ctx, k.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	var clients []*admissionv1.WebhookClientConfig
	for i := range configuration.Webhooks {
		clients = append(clients, &configuration.Webhooks[i].ClientConfig)
	}
	if setBundle(clients, trusted) {
		_, err = configurations.Update(ctx, configuration, metav1.UpdateOptions{})
	}
	return err
}

func setBundle(clients []*admissionv1.WebhookClientConfig, trusted []byte) (changed bool) {
	for _, client := range clients {
		changed = changed || !bytes.Equal(client.CABundle, trusted)
		client.CABundle = trusted
	}
	return changed
}

// store brings the Secret up to date.
func (k *Keeper) store(ctx context.Context, hosts []string, now time.Time) (entries, error) {
	secrets := k.Client.CoreV1().Secrets(k.Namespace)
	secret, err := secrets.Get(ctx, k.Name, metav1.GetOptions{})
	missing := apierrors.IsNotFound(err)
	if missing {
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: k.Namespace, Name: k.Name}}
	} else if err != nil {
		return nil, err
	}
	renewed, err := entries(secret.Data).renewed(hosts, k.Lifetime, now)
	if err != nil || maps.EqualFunc(renewed, secret.Data, bytes.Equal) {
		return renewed, err
	}
	secret.Data = renewed
	if missing {
		_, err = secrets.Create(ctx, secret, metav1.CreateOptions{})
	} else {
		_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})
	}
	return renewed, err
}
