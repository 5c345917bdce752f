// Package sqs is a stand-in for SQS's standard queues, as far as a consumer uses them.
package sqs

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	awssqs "github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

// Server holds one account's queues. A queue appears on first use, and is known by its URL.
type Server struct {
	authority *iam.Authority
	server    *httptest.Server
	cancel    context.CancelFunc
	closed    <-chan struct{}

	mu     sync.Mutex
	queues map[string][]*message
	faults map[string]int
	// policies has those that differ from one which admits EventBridge. A queue whose policy is nil does not exist.
	policies map[string]*string
}

// Message is one that has not been deleted.
type Message struct {
	Body string
	// Receives is how often it has been delivered.
	Receives int
}

type message struct {
	Message
	id, receipt   string
	sent, visible time.Time
}

// Start serves the API on loopback until Close.
func Start(authority *iam.Authority) *Server {
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{authority: authority, cancel: cancel, closed: ctx.Done(), queues: map[string][]*message{}, faults: map[string]int{}, policies: map[string]*string{}}
	s.server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Close ends long polls and stops the server.
func (s *Server) Close() {
	s.cancel()
	s.server.Close()
}

// URL is the API's endpoint. A queue's own URL is only a name, which the SDK never calls.
func (s *Server) URL() string { return s.server.URL }

// Client returns the real SDK's client for this endpoint.
func (s *Server) Client(options ...func(*awssqs.Options)) *awssqs.Client {
	return awssqs.New(awssqs.Options{
		Region: asg.Region, BaseEndpoint: aws.String(s.URL()), HTTPClient: s.server.Client(),
		Credentials: credentials.NewStaticCredentialsProvider("lab", "lab", ""),
	}, options...)
}

// Send adds messages, as EventBridge would. They are delivered in order, so a test chooses its own
// duplicates and disorder.
func (s *Server) Send(queue string, bodies ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, body := range bodies {
		s.queues[queue] = append(s.queues[queue], &message{Message: Message{Body: body}, id: rand.Text(), sent: time.Now()})
	}
}

// Messages returns what a queue holds, hidden or not.
func (s *Server) Messages(queue string) []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	var held []Message
	for _, m := range s.queues[queue] {
		held = append(held, m.Message)
	}
	return held
}

// Throttle refuses the next calls of an action, such as "DeleteMessageBatch".
func (s *Server) Throttle(action string, calls int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[action] += calls
}

func (s *Server) throttled(action string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.faults[action] == 0 {
		return false
	}
	s.faults[action]--
	return true
}

// take hides and returns the oldest visible messages, each with a new receipt.
func (s *Server) take(queue string, limit int, hide time.Duration) (taken []message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	for _, m := range s.queues[queue] {
		if len(taken) < limit && !m.visible.After(now) {
			m.Receives++
			m.receipt, m.visible = rand.Text(), now.Add(hide)
			taken = append(taken, *m)
		}
	}
	return taken
}

// remove does nothing for a receipt that is not the newest, and like SQS does not say so.
func (s *Server) remove(queue, receipt string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queues[queue] = slices.DeleteFunc(s.queues[queue], func(m *message) bool { return m.Receives > 0 && m.receipt == receipt })
}

// hide reports whether the message was in flight.
func (s *Server) hide(queue, receipt string, d time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.queues[queue] {
		if now := time.Now(); m.receipt == receipt && m.visible.After(now) {
			m.visible = now.Add(d)
			return true
		}
	}
	return false
}

// Misconfigure gives a queue another policy, or with nil has it seem not to exist to whoever asks for that, until undo.
func (s *Server) Misconfigure(queue string, policy *string) (undo func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.policies[queue] = policy
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.policies, queue)
	}
}
