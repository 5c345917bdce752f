package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/cloud"
)

// inAWS is the advice for something that AWS lacks.
func (d *Doctor) inAWS(byHand string) string {
	if d.Fleet.AWS == nil {
		return byHand
	}
	return applyModule
}

func (d *Doctor) checkAccount(ctx context.Context) {
	var err error
	if d.account, err = cloud.SignIn(ctx, d.Fleet); err != nil {
		d.check("AWS", nil).skip("the bucket, the queues and the access entries: %v", err)
		return
	}
	if d.Fleet.Installation != nil {
		d.checkBucket(ctx)
	}
	for _, cluster := range d.Fleet.Rendered() {
		for _, url := range cluster.QueueURLs() {
			d.checkQueue(ctx, cluster, url)
		}
	}
}

func (d *Doctor) checkBucket(ctx context.Context) {
	c, name, home := d.check("bucket", nil), d.Fleet.Installation.Bucket, d.Fleet.Home()
	_, err := s3.NewFromConfig(d.account.In(home)).HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &name})
	region := home.Region
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		region = refusal.Response.Header.Get("X-Amz-Bucket-Region")
	}
	switch _, isMissing := errors.AsType[*s3types.NotFound](err); {
	case isMissing:
		c.fail(d.inAWS(fmt.Sprintf("aws s3 mb s3://%s --region %s", name, home.Region)), "%s does not exist", name)
	case region != "" && region != home.Region:
		c.fail(fmt.Sprintf("at %s, name a bucket in %s", d.Fleet.Installation.Pos, home.Region), "%s is in %s, and pods look for it in their own region", name, region)
	case err != nil:
		c.skip("%v", err)
	}
	c.pass("%s is in %s", name, home.Region)
}

func (d *Doctor) checkQueue(ctx context.Context, cluster *fleet.Cluster, url string) {
	c, policy := d.check("queue", cluster), sqstypes.QueueAttributeNamePolicy
	found, err := sqs.NewFromConfig(d.account.In(cluster)).GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
		QueueUrl: aws.String(url), AttributeNames: []sqstypes.QueueAttributeName{policy},
	})
	fix := d.inAWS("set the queue up as docs/interruptions.md says")
	switch _, isMissing := errors.AsType[*sqstypes.QueueDoesNotExist](err); {
	case isMissing:
		c.fail(fix, "%s does not exist, so spot warnings are not acted on", url)
	case err != nil:
		c.skip("%v", err)
	case !strings.Contains(found.Attributes[string(policy)], "events.amazonaws.com"):
		c.fail(fix, "the policy of %s does not let EventBridge send to it, so no notice arrives", url)
	}
	c.pass("%s takes notices from EventBridge", url)
}
