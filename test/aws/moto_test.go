package aws

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/eks"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

// unsupported are the resources that moto lacks. For its managed groups, it makes no Auto Scaling group to tag.
var unsupported = []string{"aws_eks_access_entry.role", "aws_eks_pod_identity_association.account", "aws_eks_addon.listed", "aws_autoscaling_group_tag.managed"}

type moto struct {
	*shell
	url string
}

func startMoto(t *testing.T) moto {
	s := newShell(t)
	ports, err := process.FreePorts(1)
	must(t, err)
	scratch := t.TempDir()
	server, err := process.Start(process.Spec{
		Path: filepath.Join(prefix, "bin", "moto_server"), Args: []string{"--host", "127.0.0.1", "--port", strconv.Itoa(ports[0])},
		Dir: scratch, Log: filepath.Join(scratch, "moto.log"),
		Env: []string{"MOTO_ACCOUNT_ID=" + eks.Account, "MOTO_IAM_LOAD_MANAGED_POLICIES=true", "MOTO_ACM_VALIDATION_WAIT=0", "MOTO_EC2_LOAD_DEFAULT_AMIS=false"},
	})
	must(t, err)
	t.Cleanup(server.Kill)
	m := moto{s, "http://" + process.Loopback(ports[0])}
	exclusions := "-exclude=" + strings.Join(unsupported, " -exclude=")
	s.env = append(s.env, "AWS_ENDPOINT_URL="+m.url, "AWS_MAX_ATTEMPTS=2", "TF_CLI_ARGS_apply=-auto-approve -parallelism=30 "+exclusions, "TF_CLI_ARGS_plan="+exclusions,
		// S3 Control puts the account before its host, which therefore must be a name.
		"AWS_ENDPOINT_URL_S3_CONTROL=http://s3-control.invalid", "HTTP_PROXY="+m.url)
	labtest.Eventually(t, "moto", func() error {
		_, err := m.try("sts", "/", "", "Action=GetCallerIdentity")
		return err
	})
	return m
}

// try posts a body. moto takes the service and the region from a signature, which it does not check.
func (m moto) try(service, path, target, body string) (string, error) {
	request, err := http.NewRequestWithContext(m.Context(), http.MethodPost, m.url+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=lab/20260101/us-east-2/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	request.Header.Set("Content-Type", "application/json")
	if strings.HasPrefix(body, "Action=") {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	} else if target != "" {
		request.Header.Set("Content-Type", "application/x-amz-json-1.1")
		request.Header.Set("X-Amz-Target", target)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s: %s", service, response.Status, reply)
	}
	return string(reply), errors.Join(err, response.Body.Close())
}

func (m moto) call(service, path, target, body string) string {
	m.Helper()
	reply, err := m.try(service, path, target, body)
	must(m, err)
	return reply
}

// misremembered are the fields that moto does not give back as they were set.
const misremembered = `
resource "aws_eks_cluster" "made" {
  lifecycle { ignore_changes = [access_config, kubernetes_network_config] }
}
resource "aws_eks_node_group" "managed" {
  lifecycle { ignore_changes = [remote_access] }
}
`

// plan fails unless it ends with the summary.
func (m moto) plan(chdir, summary string) {
	m.Helper()
	override := filepath.Join(m.dir, strings.TrimPrefix(chdir, "-chdir="), "moto_override.tf")
	must(m, os.WriteFile(override, []byte(misremembered), 0o600))
	if plan := m.mustTofu(chdir, "plan"); !strings.Contains(plan, summary) {
		m.Errorf("the plan lacks %q:\n%s", summary, plan)
	}
	must(m, os.Remove(override))
}

const noChanges = "No changes. Your infrastructure matches the configuration."

// wantNoticesToArrive sends one event that is a notice, and one that is none.
func (m moto) wantNoticesToArrive(queueURL string) {
	var warning struct {
		Source     string
		DetailType string `json:"detail-type"`
		Detail     json.RawMessage
	}
	must(m, json.Unmarshal([]byte(sqs.SpotWarning("i-0123456789abcdef0", time.Now())), &warning))
	events, err := json.Marshal(map[string][]map[string]string{"Entries": {
		{"Source": "aws.ec2", "DetailType": "EC2 Instance State-change Notification", "Detail": `{"instance-id": "i-other", "state": "running"}`},
		{"Source": warning.Source, "DetailType": warning.DetailType, "Detail": string(warning.Detail)},
	}})
	must(m, err)
	m.call("events", "/", "AWSEvents.PutEvents", string(events))
	received := m.call("sqs", "/", "AmazonSQS.ReceiveMessage", fmt.Sprintf(`{"QueueUrl": %q, "MaxNumberOfMessages": 10}`, queueURL))
	if !strings.Contains(received, "i-0123456789abcdef0") || strings.Contains(received, "i-other") {
		m.Errorf("the queue has %s", received)
	}
}

// addCluster makes one for the module to adopt, with a private subnet.
func (m moto) addCluster(name string) {
	id := func(kind, reply string) string { return regexp.MustCompile(kind + `-[0-9a-f]{8,}`).FindString(reply) }
	network := id("vpc", m.call("ec2", "/", "", "Action=CreateVpc&Version=2016-11-15&CidrBlock=10.0.0.0/16"))
	subnet := id("subnet", m.call("ec2", "/", "", "Action=CreateSubnet&Version=2016-11-15&CidrBlock=10.0.0.0/20&VpcId="+network))
	m.call("eks", "/clusters", "", fmt.Sprintf(`{"name": %q, "roleArn": "arn:aws:iam::%s:role/eks", "resourcesVpcConfig": {"subnetIds": [%q]}}`, name, eks.Account, subnet))
}
