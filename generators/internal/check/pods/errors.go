package pods

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// A key in brackets may hold dots, as in limits[nvidia.com/gpu].
var step = regexp.MustCompile(`\[([^\]]*)\]|[^.\[]+`)

// PathOf returns the way from the pod to the field that an error is about.
func PathOf(refusal *field.Error) (path tree.Path) {
	for _, match := range step.FindAllStringSubmatch(refusal.Field, -1) {
		if index, err := strconv.Atoi(match[1]); err == nil && index >= 0 {
			path = append(path, tree.Index(index))
		} else {
			path = append(path, tree.Key(cmp.Or(match[1], match[0])))
		}
	}
	return path
}

// ValueOf returns the value that an error is about, or "" unless that is a string or a number.
func ValueOf(refusal *field.Error) string {
	value := reflect.Indirect(reflect.ValueOf(refusal.BadValue))
	if value.Kind() == reflect.String || value.CanInt() || value.CanUint() {
		return fmt.Sprint(value)
	}
	return ""
}

var (
	// Kubernetes ends some messages with examples and a regular expression.
	examples = regexp.MustCompile(` \((?:e\.g\. |regex used).*\)$`)
	quoted   = regexp.MustCompile(`"([^"]+)"`)
)

// Describe says what is wrong with the field, without naming it.
func Describe(refusal *field.Error) string {
	value, detail := ValueOf(refusal), strings.TrimSuffix(examples.ReplaceAllString(refusal.Detail, ""), ".")
	var what string
	switch kind := refusal.Type; {
	case kind == field.ErrorTypeRequired:
		what = "it is missing"
	case kind == field.ErrorTypeNotSupported:
		var choices []string
		for _, match := range quoted.FindAllStringSubmatch(detail, -1) {
			choices = append(choices, match[1])
		}
		return fmt.Sprintf("%q is not allowed; %s", value, diag.Suggest(value, choices, detail))
	case kind == field.ErrorTypeDuplicate:
		what = fmt.Sprintf("the pod has %q twice", cmp.Or(value, "this"))
	case kind == field.ErrorTypeNotFound:
		what = fmt.Sprintf("the pod has nothing called %q", value)
	case kind == field.ErrorTypeInvalid && value != "":
		what = fmt.Sprintf("%q is not allowed", value)
	default:
		what = "this is not allowed"
	}
	return strings.TrimSuffix(what+": "+detail, ": ")
}
