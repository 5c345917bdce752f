package sqs_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	awssqs "github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

const queue = "https://sqs.us-east-2.amazonaws.com/123456789012/notices"

type consumer struct {
	*sqs.Server
	t   *testing.T
	api *awssqs.Client
}

func newConsumer(t *testing.T) consumer {
	server := sqs.Start(nil)
	t.Cleanup(server.Close)
	return consumer{server, t, server.Client(func(o *awssqs.Options) { o.Retryer = aws.NopRetryer{} })}
}

func (c consumer) receive(wait int32) []types.Message {
	c.t.Helper()
	out, err := c.api.ReceiveMessage(c.t.Context(), &awssqs.ReceiveMessageInput{
		QueueUrl: new(queue), MaxNumberOfMessages: 10, WaitTimeSeconds: wait, VisibilityTimeout: 600,
	})
	if err != nil {
		c.t.Fatal(err)
	}
	return out.Messages
}

func (c consumer) remove(messages ...types.Message) error {
	in := &awssqs.DeleteMessageBatchInput{QueueUrl: new(queue), Entries: []types.DeleteMessageBatchRequestEntry{}}
	for _, m := range messages {
		in.Entries = append(in.Entries, types.DeleteMessageBatchRequestEntry{Id: m.MessageId, ReceiptHandle: m.ReceiptHandle})
	}
	_, err := c.api.DeleteMessageBatch(c.t.Context(), in)
	return err
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func TestBatchesOfTen(t *testing.T) {
	c := newConsumer(t)
	for i := range 12 {
		c.Send(queue, strconv.Itoa(i))
	}
	c.Send(queue+"-other", "elsewhere")
	first, second, third := c.receive(0), c.receive(0), c.receive(0)
	if len(first) != 10 || len(second) != 2 || len(third) != 0 {
		t.Fatalf("got batches of %d, %d and %d", len(first), len(second), len(third))
	}
	if err := c.remove(slices.Concat(first, second)...); !is[*types.TooManyEntriesInBatchRequest](err) {
		t.Errorf("deleting 12: %v", err)
	}
	if err := c.remove(); !is[*types.EmptyBatchRequest](err) {
		t.Errorf("deleting none: %v", err)
	}
	if err := c.remove(first[0], first[0]); !is[*types.BatchEntryIdsNotDistinct](err) {
		t.Errorf("deleting one twice: %v", err)
	}
	c.Throttle("DeleteMessageBatch", 1)
	if err := c.remove(first...); !is[*types.RequestThrottled](err) {
		t.Errorf("while throttled: %v", err)
	}
	if err := c.remove(first...); err != nil {
		t.Fatal(err)
	}
	if got, want := c.Messages(queue), []sqs.Message{{Body: "10", Receives: 1}, {Body: "11", Receives: 1}}; !slices.Equal(got, want) {
		t.Errorf("left %v, want %v", got, want)
	}
}

func TestMessageComesBack(t *testing.T) {
	c := newConsumer(t)
	c.Send(queue, "x")
	first := c.receive(0)[0]
	hide := func() []types.BatchResultErrorEntry {
		out, err := c.api.ChangeMessageVisibilityBatch(t.Context(), &awssqs.ChangeMessageVisibilityBatchInput{
			QueueUrl: new(queue),
			Entries:  []types.ChangeMessageVisibilityBatchRequestEntry{{Id: new("0"), ReceiptHandle: first.ReceiptHandle, VisibilityTimeout: 1}},
		})
		if err != nil {
			t.Fatal(err)
		}
		return out.Failed
	}
	if failed := hide(); len(failed) != 0 {
		t.Fatalf("cannot hide it: %v", failed)
	}
	again := c.receive(20)
	if len(again) != 1 || *again[0].MessageId != *first.MessageId {
		t.Fatalf("a long poll got %v", again)
	}
	if err := c.remove(first); err != nil || len(hide()) != 1 || len(c.Messages(queue)) != 1 {
		t.Errorf("the old receipt still works; error %v", err)
	}
	if err := c.remove(again...); err != nil || len(c.Messages(queue)) != 0 {
		t.Errorf("the new receipt does not work; error %v", err)
	}
}
