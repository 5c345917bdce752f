package fleet

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

//go:embed autoscaler_flags.txt
var flagTable string

type autoscalerFlag struct {
	value       *shape.Shape
	first, last int
}

var flagValueShapes = map[string]*shape.Shape{
	"bool":     shape.Bool,
	"int":      shape.Of[int](),
	"float":    shape.Number,
	"duration": shape.Duration,
	"text":     shape.String,
	"list":     shape.Either("a string or a list of strings", shape.String, shape.ListOf(shape.String)),
}

var autoscalerFlags = sync.OnceValue(func() map[string]autoscalerFlag {
	table := map[string]autoscalerFlag{}
	for line := range strings.Lines(flagTable) {
		var name, kind string
		var f autoscalerFlag
		if _, err := fmt.Sscan(line, &name, &kind, &f.first, &f.last); err == nil {
			f.value = flagValueShapes[kind]
			table[name] = f
		}
	}
	expander := table["expander"]
	expander.value = shape.Text(checkExpanders)
	table["expander"] = expander
	return table
})

var expanders = shape.Enum("random", "most-pods", "least-waste", "least-nodes", "price", "priority", "grpc")

func checkExpanders(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		if err := expanders.Rule(tree.NewString("", name)); err != nil {
			return err
		}
	}
	return nil
}

// autoscalerFlagsShape returns the shape of the flags of version 1.minor, with advice on those among given
// that it lacks.
func autoscalerFlagsShape(minor int, given []string) *shape.Shape {
	fields := shape.Fields{}
	for name, f := range autoscalerFlags() {
		if f.first <= minor && minor <= f.last {
			fields[name] = f.value
		}
	}
	s := shape.Struct(fields)
	advice := map[string]string{}
	for _, name := range given {
		if fields[name] != nil {
			continue
		}
		history := ""
		if f, ok := autoscalerFlags()[name]; ok && minor < f.first {
			history = fmt.Sprintf(" (it came in 1.%d)", f.first)
		} else if ok {
			history = fmt.Sprintf(" (1.%d was the last to have it)", f.last)
		}
		nearest, _ := diag.Nearest(name, s.Names())
		advice[name] = fmt.Sprintf("cluster-autoscaler 1.%d has no such flag%s; the nearest is %q", minor, history, nearest)
	}
	return s.Refusing(advice)
}
