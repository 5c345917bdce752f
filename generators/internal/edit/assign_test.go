package edit

import (
	"testing"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// The other field comes from the constraint, which applies only while the job is declared.
func TestAssignKeepsAStructThatLosesItsLastWrittenField(t *testing.T) {
	const name, head = "jobs/jobs.cue", "package jobs\n\nperiodics: [string]: interval: \"1h\"\n\n"
	was := tree.NewMap("a", tree.NewString("interval", "1h"), tree.NewString("cluster", "old"))
	for _, written := range []string{`periodics: a: cluster: "old"`, `periodics: a: {cluster: "old"}`} {
		d := NewDraft(t.TempDir())
		d.Put(name, []byte(head+written+"\n"))
		if err := d.Assign("jobs", []string{"periodics", "a"}, was, was.Without("cluster")); err != nil {
			t.Fatal(err)
		}
		if got := string(d.Source().Overlay[name]); got != head+"periodics: a: {}\n" {
			t.Errorf("from %s the file became:\n%s", written, got)
		}
	}
}
