package prowform

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// transcriber writes out a value that Prow decoded. The data come from Prow's value alone, so
// every oddity of Prow's reading (case, repeated keys, numbers as strings) is Prow's own. The
// YAML is a guide, for order, positions, comments and spelling.
//
// It differs from JSON encoding in keeping an empty list or map apart from a missing one, which
// Prow's defaults do too.
type transcriber struct {
	// keepZeros keeps a false, 0 or "" that the YAML spells out.
	keepZeros bool
	err       error
}

// Transcribe takes a pointer to one of Prow's values, and the YAML that it came from or nil.
func Transcribe(value any, yaml *tree.Node, keepZeros bool) (*tree.Node, error) {
	t := &transcriber{keepZeros: keepZeros}
	n := t.value(reflect.ValueOf(value), yaml)
	return n, t.err
}

func (t *transcriber) value(v reflect.Value, yaml *tree.Node) *tree.Node {
	for v.Kind() == reflect.Pointer && !v.IsNil() {
		v = v.Elem()
	}
	n := &tree.Node{}
	switch {
	case isNil(v):
	case shape.HasOwnEncoding(v.Type()) || v.Type() == reflect.TypeFor[[]byte]():
		n = t.encoded(v, yaml)
	case v.Kind() == reflect.Struct:
		n = t.structFields(v, yaml)
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		n.Kind = tree.Map
		for key, value := range v.Seq2() {
			n.Children = append(n.Children, t.value(value, yaml.Get(key.String())).As(key.String()))
		}
		slices.SortFunc(n.Children, func(a, b *tree.Node) int { return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Key, b.Key)) })
	case v.Kind() == reflect.Slice:
		n.Kind = tree.List
		for i := range v.Len() {
			var item *tree.Node
			if yaml.Is(tree.List) && len(yaml.Children) == v.Len() {
				item = yaml.Children[i]
			}
			n.Children = append(n.Children, t.value(v.Index(i), item))
		}
	case v.Kind() == reflect.String:
		n = tree.NewString("", v.String())
	default:
		n = t.encoded(v, nil)
	}
	if yaml != nil {
		n.Pos = yaml.Pos
		n.Comments = slices.Concat(yaml.Comments, n.Comments)
	}
	return n
}

func isNil(v reflect.Value) bool {
	return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Map, reflect.Slice, reflect.Interface}, v.Kind()) && v.IsNil()
}

// encoded keeps the YAML's spelling where it means the same: "90m" stays, and is not "1h30m0s".
func (t *transcriber) encoded(v reflect.Value, yaml *tree.Node) *tree.Node {
	holder := reflect.New(v.Type())
	isBareQuantity := yaml.Is(tree.Number) && v.Type() == reflect.TypeFor[resource.Quantity]()
	if yaml.Is(tree.String) || isBareQuantity {
		if yaml.Decode(holder.Interface()) == nil && reflect.DeepEqual(holder.Elem().Interface(), v.Interface()) {
			return &tree.Node{Kind: yaml.Kind, Text: yaml.Text}
		}
	}
	holder.Elem().Set(v)
	n, err := tree.FromGo(holder.Interface())
	if err != nil {
		t.err = err
		return &tree.Node{}
	}
	if yaml != nil {
		n.Comments = tree.CommentsIn(yaml.Children...)
	}
	return n
}

func (t *transcriber) structFields(v reflect.Value, yaml *tree.Node) *tree.Node {
	n := tree.NewMap("")
	unwritten := shape.JSONFields(v.Type())
	add := func(field shape.JSONField, written *tree.Node) *tree.Node {
		value, err := v.FieldByIndexErr(field.Index)
		if err != nil {
			return nil
		}
		if value.IsZero() && !t.keeps(value, written) {
			return nil
		}
		n.Children = append(n.Children, t.value(value, written).As(field.Name))
		return n.Children[len(n.Children)-1]
	}
	// The comments of what is left out pass to the next field, or else to the struct.
	for _, written := range yaml.Each() {
		var added *tree.Node
		if i := slices.IndexFunc(unwritten, func(f shape.JSONField) bool { return strings.EqualFold(f.Name, written.Key) }); i >= 0 {
			added = add(unwritten[i], written)
			unwritten = slices.Delete(unwritten, i, i+1)
		}
		if added == nil {
			n.Comments = append(n.Comments, tree.CommentsIn(written)...)
		} else {
			added.Comments = slices.Concat(n.Comments, added.Comments)
			n.Comments = nil
		}
	}
	for _, field := range unwritten {
		add(field, nil)
	}
	return n
}

func (t *transcriber) keeps(zero reflect.Value, written *tree.Node) bool {
	if written == nil || written.Kind == tree.Null || isNil(zero) {
		return false
	}
	isBoolOrInt := zero.Kind() == reflect.Bool || zero.CanInt()
	carriesComment := isBoolOrInt && len(written.Comments) > 0
	return t.keepZeros || carriesComment
}

// Difference compares two of Prow's values both as JSON and as transcribed, since each view has
// a blind spot: JSON drops empty lists, and the transcriber is what made the CUE.
func Difference(a, b any) (tree.Path, error) {
	transcribed := func(value any) (*tree.Node, error) { return Transcribe(value, nil, false) }
	for _, view := range []func(any) (*tree.Node, error){tree.FromGo, transcribed} {
		viewA, err := view(a)
		if err != nil {
			return nil, err
		}
		viewB, err := view(b)
		if err != nil {
			return nil, err
		}
		if where := tree.Difference(viewA, viewB); where != nil {
			return where, nil
		}
	}
	return nil, nil
}
