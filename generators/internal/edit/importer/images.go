package importer

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue/literal"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/imageref"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// imageTable is what the folders have in edit.ImagesField, and are to have.
type imageTable struct {
	entries []*imageEntry
	// byImage has the entries that new text refers to.
	byImage map[string]*imageEntry
}

type imageEntry struct {
	key, image, dir string
	// written is nil for a new one.
	written *tree.Node
	// isUsed means that new text refers to it.
	isUsed bool
}

func (im *importer) readImages() (entries []*imageEntry, _ error) {
	for _, dir := range slices.Sorted(maps.Keys(im.model.Scopes)) {
		fields, err := im.draft.Declared(dir, edit.ImagesField)
		if err != nil {
			return nil, err
		}
		for _, field := range fields {
			entries = append(entries, &imageEntry{key: field.Key, image: field.Text, dir: dir, written: field})
		}
	}
	return entries, nil
}

// followImages makes a bump in the source the one edit that it is here, and names the images that are new.
func (im *importer) followImages() (err error) {
	if im.images.entries, err = im.readImages(); err != nil {
		return err
	}
	before := im.draft.Source()
	for entry, image := range im.bumps() {
		if err := im.set(entry.written.Pos.File, []string{edit.ImagesField, entry.key}, entry.written, tree.NewString(entry.key, image)); err != nil {
			return err
		}
		entry.image, entry.written.Text = image, image
	}
	if err := im.reloadMatches(before); err != nil || im.findings.Errors() > 0 {
		return err
	}
	im.nameImages()
	return nil
}

// bumps returns the entries that most of their jobs have left for one new tag of the same variant.
func (im *importer) bumps() map[*imageEntry]string {
	votes := map[string]map[string]int{}
	for _, m := range im.matches {
		if m.ours == nil || m.want == nil || m.ours.isYAML() {
			continue
		}
		was, want := job.Images(m.ours.fields), job.Images(m.want)
		for i := range min(len(was), len(want)) {
			if votes[was[i].Text] == nil {
				votes[was[i].Text] = map[string]int{}
			}
			votes[was[i].Text][want[i].Text]++
		}
	}
	bumps, named := map[*imageEntry]string{}, sets.New[string]()
	for _, entry := range im.images.entries {
		named.Insert(entry.image)
	}
	for _, entry := range im.images.entries {
		wanted := votes[entry.image]
		if len(wanted) == 0 {
			continue
		}
		image := slices.MaxFunc(slices.Sorted(maps.Keys(wanted)), func(a, b string) int { return cmp.Compare(wanted[a], wanted[b]) })
		if !named.Has(image) && wanted[image] > wanted[entry.image] && slices.Contains(keysFor(image), entry.key) {
			bumps[entry] = image
			named.Insert(image)
		}
	}
	return bumps
}

// keysFor returns the keys that would be true of an image, the shortest first.
func keysFor(text string) []string {
	image := imageref.Split(text)
	version, variant := image.Version()
	base, inFolder := path.Base(image.Name), path.Base(path.Dir(image.Name))+"-"+path.Base(image.Name)
	// A short tag such as latest-master is a variant. A long one is a commit.
	const longestVariant = 20
	if version == "" && image.Tag != "" && len(image.Tag) <= longestVariant {
		variant = "-" + image.Tag
	}
	tag := "-" + cmp.Or(image.Tag, "pinned")
	return []string{paths.CUEName(base + variant), paths.CUEName(base + tag), paths.CUEName(inFolder + variant), paths.CUEName(inFolder + tag)}
}

// nameImages finds an entry for each image in the text to be written. All tags of an image stand
// together, at the highest folder that uses any, so that a bump is an edit of one file.
func (im *importer) nameImages() {
	uses, tops := map[string]int{}, map[string]string{}
	note := func(image, dir string) {
		name := imageref.Split(image).Name
		tops[name] = commonFolder(cmp.Or(tops[name], dir), dir)
	}
	var inVariables [][2]string
	for _, m := range im.matches {
		if m.want == nil || m.known().isPreset() || m.ours != nil && m.ours.isYAML() {
			continue
		}
		// An update may write any folder afresh.
		var dir string
		if m.isToAdd() {
			dir = im.dirOf(m.theirs)
		} else if im.Update {
			dir = m.ours.dir()
		} else {
			continue
		}
		for _, image := range job.Images(m.want) {
			if image.Text != "" {
				uses[image.Text]++
				note(image.Text, dir)
			}
		}
		m.want.Walk(func(n *tree.Node) {
			if mayBeImage(n) {
				inVariables = append(inVariables, [2]string{n.Text, dir})
			}
		})
	}
	for _, use := range inVariables {
		if uses[use[0]] > 0 {
			note(use[0], use[1])
		}
	}
	t := &im.images
	t.byImage = map[string]*imageEntry{}
	keys, holders := map[string]int{}, map[string]string{}
	for _, entry := range t.entries {
		keys[entry.key]++
		if name := imageref.Split(entry.image).Name; strings.HasPrefix(entry.key, path.Base(name)) {
			holders[path.Base(name)] = name
		}
	}
	// A key that two folders have cannot move up, and the user's own files keep what they have.
	for _, entry := range t.entries {
		if uses[entry.image] > 0 && keys[entry.key] == 1 && path.Base(entry.written.Pos.File) == imagesFile {
			t.byImage[entry.image] = entry
			note(entry.image, entry.dir)
		}
	}
	for _, image := range slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(cmp.Compare(uses[b], uses[a]), cmp.Compare(b, a)) }) {
		if t.byImage[image] == nil {
			choices, name := keysFor(image), imageref.Split(image).Name
			// Of two images with one last name, the later is known by its folder too.
			holders[path.Base(name)] = cmp.Or(holders[path.Base(name)], name)
			if holders[path.Base(name)] != name {
				choices = choices[2:]
			}
			key := choices[max(0, slices.IndexFunc(choices, func(key string) bool { return keys[key] == 0 }))]
			key = paths.Unique(key, "-", func(key string) bool { return keys[key] > 0 })
			keys[key]++
			t.byImage[image] = &imageEntry{key: key, image: image}
		}
		t.byImage[image].dir = tops[imageref.Split(image).Name]
	}
}

func commonFolder(a, b string) string {
	for !paths.Within(b, a) {
		a = path.Dir(a)
	}
	return a
}

// mayBeImage takes a bare name such as golang for an image only where it must be one.
func mayBeImage(n *tree.Node) bool {
	return n.Kind == tree.String && (n.Key == "image" || strings.ContainsAny(n.Text, ":@"))
}

// refer returns a copy in which each named image is a reference. A variable that holds one counts too.
func (t *imageTable) refer(fields *tree.Node) *tree.Node {
	if fields == nil {
		return nil
	}
	fields = fields.Clone()
	fields.Walk(func(n *tree.Node) {
		if entry := t.byImage[n.Text]; entry != nil && mayBeImage(n) {
			n.Kind, n.Text = tree.Expression, edit.ImagesField+"["+literal.String.Quote(entry.key)+"]"
			entry.isUsed = true
		}
	})
	return fields
}

// writeImages adds the new entries, and moves up those that another folder has begun to use.
func (im *importer) writeImages() error {
	added := map[string][]*tree.Node{}
	for _, entry := range im.images.byImage {
		if entry.written != nil && path.Dir(entry.written.Pos.File) == entry.dir || !entry.isUsed {
			continue
		}
		if entry.written != nil {
			if err := im.set(entry.written.Pos.File, []string{edit.ImagesField, entry.key}, entry.written, nil); err != nil {
				return err
			}
		}
		entry.written = tree.NewString(entry.key, entry.image)
		entry.written.Pos.File = path.Join(entry.dir, imagesFile)
		added[entry.dir] = append(added[entry.dir], entry.written)
	}
	im.draft.Settle()
	for dir, entries := range added {
		slices.SortFunc(entries, func(a, b *tree.Node) int { return cmp.Compare(a.Key, b.Key) })
		present, err := im.draft.Declared(dir, edit.ImagesField)
		if err != nil {
			return err
		}
		if len(present) > 0 {
			err = im.set(path.Join(dir, imagesFile), []string{edit.ImagesField}, tree.NewMap(edit.ImagesField, present...), tree.NewMap(edit.ImagesField, append(entries, present...)...))
		} else {
			err = im.draft.Append(path.Join(dir, imagesFile), cuetext.Hidden(edit.ImagesField, tree.NewMap("", entries...)))
		}
		if err != nil {
			return err
		}
	}
	im.draft.Settle()
	return nil
}
