package shape

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var (
	knownMu sync.Mutex
	known   = map[reflect.Type]*Shape{
		reflect.TypeFor[resource.Quantity](): Quantity,
		reflect.TypeFor[metav1.Duration]():   Duration,
		reflect.TypeFor[prowapi.Duration]():  Duration,
	}
)

// Of returns the shape that T has as JSON.
func Of[T any]() *Shape { return OfType(reflect.TypeFor[T]()) }

// OfType returns the shape that a type has as JSON.
func OfType(t reflect.Type) *Shape {
	knownMu.Lock()
	defer knownMu.Unlock()
	return ofType(t)
}

func ofType(t reflect.Type) *Shape {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if s, ok := known[t]; ok {
		return s
	}
	s := &Shape{}
	known[t] = s // before the fields, since types can be recursive
	switch {
	case HasOwnEncoding(t), t == reflect.TypeFor[[]byte]():
		s.Rule = decodesAs(t)
	case t.Kind() == reflect.Struct:
		*s = *Struct(Fields{})
		for _, f := range JSONFields(t) {
			s.Fields[f.Name] = ofType(f.Type)
		}
	case t.Kind() == reflect.Map:
		*s = *MapOf(ofType(t.Elem()))
	case t.Kind() == reflect.Slice:
		*s = *ListOf(ofType(t.Elem()))
	case t.Kind() == reflect.String:
		*s = *String
	case t.Kind() == reflect.Bool:
		*s = *Bool
	case reflect.Zero(t).CanFloat():
		*s = *Number
	case reflect.Zero(t).CanInt(), reflect.Zero(t).CanUint():
		*s = *Number.Wanting("a whole number").Where(func(n *tree.Node) error {
			if _, err := strconv.ParseInt(n.Text, 10, t.Bits()); err != nil {
				return fmt.Errorf("%s is not a whole number that fits %d bits", n.Text, t.Bits())
			}
			return nil
		})
	}
	return s
}

// HasOwnEncoding reports whether a type both reads and writes JSON in a way of its own, so that
// its Go fields say nothing about its form.
func HasOwnEncoding(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	ownJSON := p.Implements(reflect.TypeFor[json.Marshaler]()) && p.Implements(reflect.TypeFor[json.Unmarshaler]())
	return ownJSON || p.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func decodesAs(t reflect.Type) func(*tree.Node) error {
	return func(n *tree.Node) error {
		if err := n.Decode(reflect.New(t).Interface()); err != nil {
			return fmt.Errorf("%s is not a value that can stand here", Describe(n))
		}
		return nil
	}
}

// JSONField is a field of a struct as JSON sees it.
type JSONField struct {
	Name  string
	Type  reflect.Type
	Index []int
}

var fieldsByType sync.Map

// JSONFields lists a struct's fields, with those of embedded structs in their place.
func JSONFields(t reflect.Type) []JSONField {
	fields, ok := fieldsByType.Load(t)
	if !ok {
		fields, _ = fieldsByType.LoadOrStore(t, readFields(t))
	}
	return slices.Clone(fields.([]JSONField))
}

func readFields(t reflect.Type) []JSONField {
	var fields []JSONField
	for i := range t.NumField() {
		f := t.Field(i)
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		embedded := f.Type
		if embedded.Kind() == reflect.Pointer {
			embedded = embedded.Elem()
		}
		switch {
		case name == "" && f.Anonymous && embedded.Kind() == reflect.Struct:
			for _, inner := range JSONFields(embedded) {
				inner.Index = append([]int{i}, inner.Index...)
				fields = append(fields, inner)
			}
		case name == "-" || !f.IsExported():
		default:
			fields = append(fields, JSONField{cmp.Or(name, f.Name), f.Type, f.Index})
		}
	}
	// Of two fields with one name, the less deeply embedded one hides the other.
	return slices.DeleteFunc(slices.Clone(fields), func(f JSONField) bool {
		return slices.ContainsFunc(fields, func(g JSONField) bool { return g.Name == f.Name && len(g.Index) < len(f.Index) })
	})
}
