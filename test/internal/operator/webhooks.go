package operator

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

// SendToHook delivers a webhook, as GitHub would through the Ingress.
func SendToHook(l *lab.Lab, event github.Event) error {
	address, addressErr := l.Cluster(lab.Service).Workloads.Address(ProwNamespace, "hook", 8888)
	payload, encodeErr := json.Marshal(event.Payload)
	request, err := http.NewRequest(http.MethodPost, "http://"+address+"/hook", bytes.NewReader(payload))
	if err := errors.Join(addressErr, encodeErr, err); err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", event.Name)
	request.Header.Set("X-GitHub-Delivery", rand.Text())
	request.Header.Set("X-Hub-Signature-256", prowgithub.PayloadSignature(payload, []byte(WebhookSecret)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("hook answered %s to %s", response.Status, event.Name)
	}
	return errors.Join(err, response.Body.Close())
}
