// Package job defines the form in which users write jobs: its fields, how layers of defaults
// merge, and how it expands to the form that Prow reads.
//
// It is Prow's own form with four changes: the first container's fields stand on the job itself,
// named lists (env, volumes, mounts) are structs, branches are literal names, and it has a few
// fields of Bowsprit's own.
package job

import (
	"fmt"
	"sync"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Kind is a kind of job.
type Kind = prowjob.Kind

// The kinds.
const (
	Presubmit  = prowjob.Presubmit
	Postsubmit = prowjob.Postsubmit
	Periodic   = prowjob.Periodic
)

// Kinds lists every kind, in the order of a job file.
var Kinds = prowjob.Kinds

// Shapes are the shapes of what users write under jobs/.
type Shapes struct {
	Job       map[Kind]*shape.Shape
	Defaults  *shape.Shape // also a template
	Preset    *shape.Shape
	Size      *shape.Shape
	Container *shape.Shape
}

// Form returns the shapes, as the schemas define them.
var Form = sync.OnceValue(func() Shapes {
	form := Shapes{
		Job:      map[Kind]*shape.Shape{Presubmit: Checks.Shape("#Presubmit"), Postsubmit: Checks.Shape("#Postsubmit"), Periodic: Checks.Shape("#Periodic")},
		Defaults: Checks.Shape("#Defaults"), Preset: Checks.Shape("#Preset"), Size: Checks.Shape("#Size"), Container: Checks.Shape("#Container"),
	}
	for _, kind := range Kinds {
		advice := foreignFields(kind, form.Job)
		form.Job[kind] = form.Job[kind].Refusing(advice)
		form.Defaults.Fields[string(kind)] = form.Defaults.Fields[string(kind)].Refusing(advice)
	}
	return form
})

// foreignFields explains the fields that only other kinds of job have.
func foreignFields(kind Kind, kinds map[Kind]*shape.Shape) map[string]string {
	advice := map[string]string{}
	for _, other := range Kinds {
		for name := range kinds[other].Fields {
			if kinds[kind].Fields[name] == nil && advice[name] == "" {
				advice[name] = fmt.Sprintf("%s have this field, but %s do not", other, kind)
			}
		}
	}
	return advice
}
