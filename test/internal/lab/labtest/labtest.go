// Package labtest shares one lab between the tests of a package.
package labtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

// Timeout bounds one wait. It is generous because CI machines are small and busy.
const Timeout = 3 * time.Minute

// Shared is a lab that starts when a test first asks for it. Call Main from TestMain.
type Shared struct {
	// Options.Dir is set to a temporary folder.
	Options lab.Options
	// Setup, if set, runs once on the started lab.
	Setup func(context.Context, *lab.Lab) error
	// Deck says that the fleet has one. The wait for its port does not count against the start.
	Deck bool

	once sync.Once
	lab  *lab.Lab
	err  error
}

// Get returns the lab, or skips the test under -short. If the test fails, it logs the lab's problems.
func (s *Shared) Get(t testing.TB) *lab.Lab {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the lab")
	}
	s.once.Do(func() { s.err = s.start() })
	Must(t, s.err)
	t.Cleanup(func() {
		if denied := s.lab.IAM.TakeDenials(); len(denied) > 0 {
			t.Errorf("AWS denied %d calls, such as: %v", len(denied), denied[0])
		}
		if err := s.lab.Problems(); t.Failed() && err != nil {
			t.Log(err)
		}
	})
	return s.lab
}

func (s *Shared) start() (err error) {
	if s.Deck {
		if err := ReserveDeck(); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*Timeout)
	defer cancel()
	if s.Options.Dir, err = os.MkdirTemp("", "bowsprit-lab-"); err != nil {
		return err
	}
	if s.lab, err = lab.Start(ctx, s.Options); err != nil || s.Setup == nil {
		return err
	}
	if err := s.Setup(ctx, s.lab); err != nil {
		return errors.Join(errors.New("setting up the lab failed"), err)
	}
	return nil
}

// Main runs the tests and stops the lab. It keeps the lab's folder, with the logs, if a test failed.
func (s *Shared) Main(m *testing.M) {
	code := m.Run()
	if s.lab != nil {
		s.lab.Stop()
	}
	if dir := s.Options.Dir; dir != "" && code != 0 {
		fmt.Fprintln(os.Stderr, "the lab's logs are in", dir)
	} else if dir != "" {
		_ = os.RemoveAll(dir)
	}
}

// Context returns a context for one wait, which ends after Timeout.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	t.Cleanup(cancel)
	return ctx
}

// Eventually fails the test unless check returns nil within Timeout.
func Eventually(t testing.TB, what string, check func() error) {
	t.Helper()
	Must(t, wait.For(Context(t), what, check))
}

// Must fails the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// AwaitGone waits until the cluster has no object of this kind and name.
func AwaitGone(t testing.TB, c *lab.Cluster, object client.Object) {
	t.Helper()
	Eventually(t, object.GetName()+" to go", func() error { return c.Gone(t.Context(), object) })
}
