package sqs

import (
	"context"
	"crypto/md5"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

// SQS's limits and its default visibility timeout. Times are in seconds.
const (
	maxBatch          = 10
	maxWait           = 20
	maxVisibility     = 12 * 60 * 60
	defaultVisibility = 30
)

// request has the fields of every action.
type request struct {
	Queue                       string `json:"QueueUrl"`
	MaxNumberOfMessages         *int
	VisibilityTimeout           *int
	WaitTimeSeconds             int
	MessageSystemAttributeNames []string
	Entries                     []entry
}

type entry struct {
	ID                string `json:"Id"`
	ReceiptHandle     string
	VisibilityTimeout int
}

type apiError struct {
	Type    string `json:"__type"`
	Message string `json:"message"`
}

func refuse(code, message string) apiError { return apiError{"com.amazonaws.sqs#" + code, message} }

// serve speaks AWS's JSON protocol, in which a header names the action.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	reply := s.call(r)
	w.Header().Set("Content-Type", "application/x-amz-json-1.0")
	if _, failed := reply.(apiError); failed {
		w.WriteHeader(http.StatusBadRequest)
	}
	_ = json.NewEncoder(w).Encode(reply) // A failure means that the client has gone.
}

func (s *Server) call(r *http.Request) any {
	var in request
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		return refuse("SerializationException", err.Error())
	}
	action := strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "AmazonSQS.")
	// IAM has no actions of their own for batches.
	request := iam.Request{Action: "sqs:" + strings.TrimSuffix(action, "Batch"), Resource: queueURL.ReplaceAllString(in.Queue, "arn:aws:sqs:$1:$2:")}
	switch denial := s.authority.Check(r, request); {
	case denial != nil:
		return refuse("AccessDenied", denial.Error())
	case action == "GetQueueAttributes":
		return s.attributes(in.Queue)
	case s.throttled(action):
		return refuse("RequestThrottled", "injected by the lab")
	case action == "ReceiveMessage":
		return s.receive(r.Context(), in)
	case action == "DeleteMessageBatch":
		return batch(in.Entries, func(e entry) bool { s.remove(in.Queue, e.ReceiptHandle); return true })
	case action == "ChangeMessageVisibilityBatch":
		return batch(in.Entries, func(e entry) bool {
			return s.hide(in.Queue, e.ReceiptHandle, time.Duration(e.VisibilityTimeout)*time.Second)
		})
	default:
		return refuse("UnsupportedOperation", "the stand-in lacks the action "+action)
	}
}

var queueURL = regexp.MustCompile(`^https://sqs\.([^.]+)\.[^/]+/(\d+)/`)

func (s *Server) attributes(queue string) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	policy, differs := s.policies[queue]
	if differs && policy == nil {
		return refuse("QueueDoesNotExist", "The specified queue does not exist.")
	}
	return map[string]any{"Attributes": map[string]string{"Policy": ptr.Deref(policy, `{"Statement": [{"Principal": {"Service": "events.amazonaws.com"}}]}`)}}
}

func (s *Server) receive(ctx context.Context, in request) any {
	limit, hide := ptr.Deref(in.MaxNumberOfMessages, 1), ptr.Deref(in.VisibilityTimeout, defaultVisibility)
	if limit < 1 || limit > maxBatch || hide < 0 || hide > maxVisibility || in.WaitTimeSeconds < 0 || in.WaitTimeSeconds > maxWait {
		return refuse("InvalidParameterValue", "MaxNumberOfMessages, VisibilityTimeout or WaitTimeSeconds is out of range")
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(in.WaitTimeSeconds)*time.Second)
	defer cancel()
	for {
		var out []map[string]any
		for _, m := range s.take(in.Queue, limit, time.Duration(hide)*time.Second) {
			attributes := map[string]string{}
			if slices.Contains(in.MessageSystemAttributeNames, "SentTimestamp") {
				attributes["SentTimestamp"] = strconv.FormatInt(m.sent.UnixMilli(), 10)
			}
			out = append(out, map[string]any{
				"MessageId": m.id, "ReceiptHandle": m.receipt, "Attributes": attributes,
				"Body": m.Body, "MD5OfBody": fmt.Sprintf("%x", md5.Sum([]byte(m.Body))), // The SDK checks it.
			})
		}
		if len(out) > 0 {
			return map[string]any{"Messages": out}
		}
		select {
		case <-ctx.Done():
			return struct{}{}
		case <-s.closed:
			return struct{}{}
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// batch applies do to each entry. It fails those for which do finds no message in flight.
func batch(entries []entry, do func(entry) bool) any {
	ids := map[string]bool{}
	for _, e := range entries {
		ids[e.ID] = true
	}
	switch {
	case len(entries) == 0:
		return refuse("EmptyBatchRequest", "the batch has no entries")
	case len(entries) > maxBatch:
		return refuse("TooManyEntriesInBatchRequest", "the batch has more than 10 entries")
	case len(ids) < len(entries):
		return refuse("BatchEntryIdsNotDistinct", "two entries have the same Id")
	}
	results := map[string][]map[string]any{"Successful": {}, "Failed": {}}
	for _, e := range entries {
		if do(e) {
			results["Successful"] = append(results["Successful"], map[string]any{"Id": e.ID})
		} else {
			results["Failed"] = append(results["Failed"], map[string]any{"Id": e.ID, "Code": "MessageNotInflight", "SenderFault": true})
		}
	}
	return results
}
