package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// place is somewhere in a package that a value can stand.
type place struct {
	path tree.Path
	// types are those of the package and of each step, down to any type of Prow's or Kubernetes's.
	types []*schema.Type
	// field is the type of the nearest field that has a name.
	field *schema.Type
	// linked is the shape of a place inside such a type.
	linked *shape.Shape
}

func (p place) below(step tree.Step, t *schema.Type) place {
	p.path = append(slices.Clip(p.path), step)
	if t != nil {
		p.types = append(slices.Clip(p.types), t)
	}
	return p
}

// placesIn returns one place for each field, item and entry that has not been seen. It goes through
// the keys that the sound package has, so that the rest of each struct is right.
func placesIn(root *schema.Type, sound *tree.Node, seen map[any]bool) (places []place) {
	stepInto := func(at place, kind tree.Kind) tree.Step {
		if kind == tree.List {
			return tree.Index(0)
		}
		return tree.Key(append(nodeAt(sound, at.path).Keys(), "x")[0])
	}
	isNew := func(at place, identity any) bool {
		if seen[identity] {
			return false
		}
		seen[identity] = true
		places = append(places, at)
		return true
	}

	var visitLinked func(place, *shape.Shape)
	visitLinked = func(at place, s *shape.Shape) {
		children := map[tree.Step]*shape.Shape{}
		var steps []tree.Step
		for _, name := range s.Names() {
			steps, children[tree.Key(name)] = append(steps, tree.Key(name)), s.Fields[name]
		}
		if s.Elem != nil {
			steps = []tree.Step{stepInto(at, s.Kinds[0])}
			children[steps[0]] = s.Elem
		}
		for _, step := range steps {
			next := at.below(step, nil)
			next.linked = children[step]
			if isNew(next, [2]any{s, step}) {
				visitLinked(next, next.linked)
			}
		}
	}

	var visit func(place, *schema.Type)
	enter := func(at place, t *schema.Type) {
		if isNew(at, t) {
			visit(at, t)
		}
	}
	visit = func(at place, t *schema.Type) {
		for _, field := range t.Fields {
			ofAnotherLevel := t == root && slices.Contains(paths.LevelFields, field.Name)
			if !field.ForCUE && !ofAnotherLevel {
				next := at.below(tree.Key(field.Name), field.Type)
				next.field = field.Type
				enter(next, field.Type)
			}
		}
		for _, alternative := range t.Alternatives {
			visit(at, alternative)
		}
		switch t.Kind {
		case schema.List:
			enter(at.below(stepInto(at, tree.List), t.Elem), t.Elem)
		case schema.Map:
			enter(at.below(stepInto(at, tree.Map), t.Elem), t.Elem)
		case schema.Linked:
			visitLinked(at, shape.OfType(t.GoType))
		}
	}
	visit(place{types: []*schema.Type{root}, field: root}, root)
	return places
}

// Values as JSON, by the kind of field that they are for.
var (
	someOfEach = []string{`true`, `1`, `1.5`, `"x"`, `""`, `[]`, `["x"]`, `[null]`, `{}`, `{"nope": "x"}`, `{"nope": null}`}
	valuesFor  = map[schema.Kind][]string{
		schema.Bool:     {`true`, `false`, `"true"`},
		schema.Int:      {`0`, `-1`, `2.0`, `2147483648`, `9223372036854775808`},
		schema.String:   {`"x"`, `""`, `" "`, `"a b/c*"`, `"é\n"`},
		schema.Duration: {`"0"`, `"0s"`, `"-1s"`, `"999ms"`, `"1000ms"`, `"59s"`, `"+1m"`, `"1.5h"`, `"1d"`, `"1.2.3s"`, `"1μs"`},
		schema.Regexp:   {`"^a.*$"`, `"*.go"`, `"(?=a)"`},
		schema.Either:   {`2`, `-1`, `0`, `"500m"`, `" 4Gi\u00a0"`, `"4GB"`, `"Gi"`, `"1e3"`, `"1e999"`, `"x"`, `["x"]`, `{}`},
		schema.List:     {`[]`},
		schema.Map:      {`{}`, `{"a b": null}`},
		schema.Struct:   {`{}`, `{"nope": null}`},
		schema.Linked:   {`{}`, `{"nope": null}`},
	}
	fitting = map[tree.Kind]string{tree.Bool: `true`, tree.Number: `1`, tree.String: `"1m"`, tree.List: `[]`, tree.Map: `{}`}
)

// values returns null, values on both sides of each bound, and some that the seed chooses.
func (p place) values(seed int) (values []*tree.Node) {
	texts := []string{`null`, rapid.SampledFrom(someOfEach).Example(seed)}
	if p.linked == nil {
		texts = append(texts, valuesNear(p.types[len(p.types)-1], seed)...)
	} else if p.linked.Kinds != nil {
		// There are many of these, and they are all made alike, so the seed chooses one in four.
		if seed%4 != seed>>16%4 {
			return nil
		}
		texts = []string{rapid.SampledFrom(append(texts, fitting[p.linked.Kinds[0]])).Example(seed)}
	}
	for _, text := range texts {
		value, err := tree.FromGo(json.RawMessage(text))
		if err != nil {
			panic(fmt.Sprint(text, err))
		}
		values = append(values, value)
	}
	return values
}

func valuesNear(t *schema.Type, seed int) []string {
	texts := slices.Clone(valuesFor[t.Kind])
	if t.Default != nil {
		texts = append(texts, string(t.Default.JSON()))
	}
	for _, choice := range t.Choices {
		texts = append(texts, strconv.Quote(choice))
	}
	for _, bound := range []*int{t.Min, t.Max} {
		if bound != nil {
			texts = append(texts, strconv.Itoa(*bound-1), strconv.Itoa(*bound), strconv.Itoa(*bound+1))
		}
	}
	for key := range t.Refused {
		texts = append(texts, fmt.Sprintf(`{%q: null}`, key))
	}
	if t.Kind == schema.String && t.Pattern != nil {
		matching := rapid.StringMatching(t.Pattern.String()).Example(seed)
		texts = append(texts, string(tree.NewString("", matching).JSON()), string(tree.NewString("", matching+" ").JSON()))
	}
	return texts
}
