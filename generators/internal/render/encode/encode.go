// Package encode turns trees and Kubernetes objects into the text of generated files.
package encode

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// File is one output, not yet encoded, so that the encoding can be spread over the processors.
type File struct {
	Path   string
	Encode func() ([]byte, error)
}

// YAML is a file of YAML documents.
func YAML(name string, header []byte, docs ...*tree.Node) File {
	return File{Path: name, Encode: func() ([]byte, error) { return Documents(header, docs...) }}
}

// JSON is a file that holds one value. It can have no header.
func JSON(name string, value any) File {
	return File{Path: name, Encode: func() ([]byte, error) {
		data, err := json.MarshalIndent(value, "", "  ")
		return append(data, '\n'), err
	}}
}

// Header marks a YAML file as ours and names the CUE to edit instead.
func Header(sources ...string) []byte {
	names := slices.Compact(slices.Sorted(slices.Values(sources)))
	return fmt.Appendf(nil, "%s from %s. Do not edit.\n", output.YAMLMark, tree.Printable(strings.Join(names, ", ")))
}

// Documents appends YAML documents to a header.
func Documents(header []byte, docs ...*tree.Node) ([]byte, error) {
	out := header
	for i, doc := range docs {
		if i > 0 {
			out = append(out, "---\n"...)
		}
		text, err := doc.YAML()
		if err != nil {
			return nil, err
		}
		out = append(out, text...)
	}
	return out, nil
}

// Manifests encodes Kubernetes objects.
func Manifests(header []byte, objects ...runtime.Object) ([]byte, error) {
	docs := make([]*tree.Node, len(objects))
	for i, object := range objects {
		docs[i] = FromGo(object)
		for _, rule := range docs[i].Get("rules").Each() {
			slices.SortStableFunc(rule.Children, func(a, b *tree.Node) int { return strings.Compare(a.Key, b.Key) })
			for _, words := range rule.Children {
				words.OneLine = true
			}
		}
	}
	return Documents(header, docs...)
}

// FromGo converts one of our own values, without the empty fields that Kubernetes's types add.
func FromGo(value any) *tree.Node {
	doc, err := tree.FromGo(value)
	if err != nil {
		panic(err) // only a type that JSON cannot hold fails
	}
	if version := doc.Get("apiVersion"); version != nil {
		doc = tree.NewMap("", append([]*tree.Node{version}, doc.Without("apiVersion", "status").Children...)...)
		doc.Walk(func(n *tree.Node) {
			n.Children = slices.DeleteFunc(n.Children, func(field *tree.Node) bool {
				return field.Kind == tree.Map && len(field.Children) == 0 && slices.Contains(addedEmpty, field.Key)
			})
		})
	}
	return doc
}

var addedEmpty = []string{"strategy", "resources", "metadata", "spec"}
