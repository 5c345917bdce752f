package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Fingerprint tells, for each field of a job at any depth, whether a value is the one that it had.
// It maps a hash of the field's path to a hash of its value, and so is far smaller than the job.
type Fingerprint map[uint32]uint32

// Of takes a struct.
func Of(fields *tree.Node) Fingerprint {
	f := Fingerprint{}
	f.add(nil, fields)
	return f
}

func (f Fingerprint) add(keys []string, n *tree.Node) {
	f[hashPath(keys)] = hashValue(n)
	if mergesByField(keys, n) {
		for _, field := range n.Children {
			f.add(append(slices.Clip(keys), field.Key), field)
		}
	}
}

// mergesByField is false for a variable or a volume, where half of one and half of another make no sense.
func mergesByField(keys []string, n *tree.Node) bool {
	isNamedEntry := len(keys) > 1 && slices.Contains(job.NamedLists, keys[len(keys)-2])
	return n.Is(tree.Map) && !isNamedEntry
}

// Has reports whether the field had this value. Nil means that there was no such field.
func (f Fingerprint) Has(keys []string, value *tree.Node) bool {
	had, existed := f[hashPath(keys)]
	if value == nil {
		return !existed
	}
	return existed && had == hashValue(value)
}

// Agrees reports whether two fingerprints have the same in a field.
func (f Fingerprint) Agrees(other Fingerprint, keys ...string) bool {
	return f[hashPath(keys)] == other[hashPath(keys)]
}

// Likeness is the share of all their fields in which two fingerprints agree.
func (f Fingerprint) Likeness(other Fingerprint) float64 {
	same := 0
	for path, value := range f {
		if other[path] == value {
			same++
		}
	}
	return float64(same) / float64(max(len(f), len(other), 1))
}

func hashPath(keys []string) uint32 { return hash([]byte(strings.Join(keys, "\x00"))) }

func hashValue(n *tree.Node) uint32 { return hash(appendValue(nil, n)) }

// appendValue gives the same bytes for the values that job.Same takes for the same.
func appendValue(data []byte, n *tree.Node) []byte {
	if n.Kind != tree.Map && n.Kind != tree.List {
		return append(append(data, n.JSON()...), ',')
	}
	children := n.Children
	if n.Kind == tree.Map && !job.IsOrdered(n.Key) {
		children = slices.SortedFunc(slices.Values(children), func(a, b *tree.Node) int { return cmp.Compare(a.Key, b.Key) })
	}
	data = append(data, '(')
	for _, child := range children {
		if n.Kind == tree.Map {
			data = strconv.AppendQuote(data, child.Key)
		}
		data = appendValue(data, child)
	}
	return append(data, ')')
}

func hash(data []byte) uint32 {
	sum := sha256.Sum256(data)
	return binary.BigEndian.Uint32(sum[:])
}

// MarshalText gives eight bytes a field, in base 64.
func (f Fingerprint) MarshalText() ([]byte, error) {
	var data []byte
	for _, path := range slices.Sorted(maps.Keys(f)) {
		data = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(data, path), f[path])
	}
	return base64.RawStdEncoding.AppendEncode(nil, data), nil
}

// UnmarshalText is the inverse of MarshalText.
func (f *Fingerprint) UnmarshalText(text []byte) error {
	data, err := base64.RawStdEncoding.AppendDecode(nil, text)
	if err != nil || len(data)%8 != 0 {
		return errors.New("a fingerprint is damaged")
	}
	*f = Fingerprint{}
	for field := range slices.Chunk(data, 8) {
		(*f)[binary.BigEndian.Uint32(field)] = binary.BigEndian.Uint32(field[4:])
	}
	return nil
}
