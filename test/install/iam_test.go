package install

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

func TestAWSRefusesWhatTheCallersPolicyLacks(t *testing.T) {
	l := shared.Get(t)
	ctx := t.Context()
	as := func(key, url string) aws.Config {
		return aws.Config{Region: asg.Region, BaseEndpoint: &url, Credentials: credentials.NewStaticCredentialsProvider(key, "lab", "")}
	}
	write := func(key, object string) error {
		_, err := s3.NewFromConfig(as(key, l.S3.URL())).PutObject(ctx, &s3.PutObjectInput{Bucket: new(bucket), Key: &object, Body: strings.NewReader("x")})
		return err
	}
	resize := func(key, group string, size int32) error {
		_, err := autoscaling.NewFromConfig(as(key, l.AutoScaling.URL())).SetDesiredCapacity(ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &group, DesiredCapacity: &size})
		return err
	}
	receive := func(key string) error {
		_, err := sqs.NewFromConfig(as(key, l.SQS.URL())).ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: new(operator.QueueURL)})
		return err
	}
	job, scaler, removal := iam.Key(lab.Build, testPods, "prow-job"), iam.Key(lab.Build, "kube-system", "cluster-autoscaler"), iam.Key(lab.Build, "bowsprit", "bowsprit-removal")
	for _, err := range []error{write(job, "logs/x"), resize(scaler, "spot", 0), receive(removal)} {
		must(t, err)
	}
	refused := map[string]error{
		"a job writes Prow's state":          write(job, "prow-state/tide-history.json"),
		"Deck writes a log":                  write(iam.Key(lab.Service, prow, "deck"), "logs/x"),
		"an account with no role writes":     write(iam.Key(lab.Build, testPods, "default"), "logs/x"),
		"the removal controller resizes":     resize(removal, "spot", 0),
		"an autoscaler resizes another's":    resize(scaler, "main", 2),
		"a controller reads another's queue": receive(iam.Key(lab.Service, "bowsprit", "bowsprit-removal")),
	}
	for what, err := range refused {
		if !strings.Contains(fmt.Sprint(err), "AccessDenied") {
			t.Errorf("%s: got %v", what, err)
		}
	}
	if denied := l.IAM.TakeDenials(); len(denied) != len(refused) {
		t.Errorf("the lab has recorded %v", denied)
	}
}
