package output

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/interrupt"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// journalFile exists while an edit is being written. A killed edit is undone, not finished,
// so that one which its user has reverted with git does not come back.
const journalFile = scratchDir + "/unfinished-edit.json"

// journalMode is one that git never checks out. A journal that came in a pull request could
// otherwise have check judge other files than those committed.
const (
	journalMode = 0o400
	ownerWrites = 0o200
)

// journal has a step for each file that an edit changes.
type journal map[string]step

type step struct {
	// Before is nil for a new file.
	Before *content
	// After is the digest of what the edit leaves.
	After string
}

// digest is empty for no file.
func (c *content) digest() string {
	if c == nil {
		return ""
	}
	sum := sha256.Sum256(c.Data)
	return hex.EncodeToString(sum[:]) + c.Link
}

// Transact writes all the files, and removes those that are nil, or else does nothing. If it is
// killed, Undo puts all back. It writes through links and keeps modes. It returns the paths that
// changed. The caller holds the Lock.
func Transact(root string, files Files) (changed []string, _ error) {
	steps, contents, removed := journal{}, map[string]content{}, []string(nil)
	for _, name := range files.Paths() {
		data := files[name]
		name, before, err := destination(root, name, data)
		switch {
		case err != nil:
			return nil, err
		case data == nil && before == nil, data != nil && before != nil && bytes.Equal(before.Data, data):
		case data == nil:
			steps[name], removed = step{Before: before}, append(removed, name)
		default:
			after := content{Data: data}
			if before != nil {
				after.Mode = before.Mode
			}
			steps[name], contents[name] = step{before, after.digest()}, after
		}
	}
	if len(steps) == 0 {
		return nil, nil
	}
	text, err := json.Marshal(steps)
	if err != nil {
		return nil, err
	}
	defer interrupt.Hold()()
	if err := replaceAll(root, map[string]content{journalFile: {Data: text, Mode: journalMode}}, nil); err != nil {
		return nil, err
	}
	if err := replaceAll(root, contents, removed); err != nil {
		_, undoErr := steps.undo(root)
		return nil, errors.Join(err, undoErr)
	}
	return slices.Sorted(maps.Keys(steps)), removeAndPrune(root, journalFile)
}

// destination returns the file that a write or removal changes, and what it holds now.
func destination(root, name string, data []byte) (string, *content, error) {
	present, err := contentOf(filepath.Join(root, name))
	if err != nil || present == nil || present.Link == "" || data == nil {
		return name, present, err
	}
	target, err := LinkTarget(root, name)
	if err != nil {
		return "", nil, err
	}
	if present, err = contentOf(filepath.Join(root, target)); err != nil || filepath.IsLocal(target) || bytes.Equal(present.Data, data) {
		return target, present, err
	}
	var findings diag.List
	findings.Errorf(diag.Pos{File: name}, "this is a link to %s, which is outside the workspace; change that file by hand, or move it here", target)
	return "", nil, findings
}

// LinkTarget returns the path from root of the file that a link leads to. Root has no links in it.
func LinkTarget(root, name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(filepath.Join(root, name))
	if err != nil {
		return "", err
	}
	target, err := filepath.Rel(root, resolved)
	return filepath.ToSlash(target), err
}

// IsUnfinished reports whether an edit is being written, or was killed.
func IsUnfinished(root string) bool {
	_, err := os.Lstat(filepath.Join(root, journalFile))
	return err == nil
}

// Undo puts back what a killed edit changed, and says so. The caller holds the Lock.
func Undo(root string) (diag.List, error) {
	if !IsUnfinished(root) {
		_ = removeAndPrune(root, hidden(journalFile)) // Such an edit had changed nothing yet.
		return nil, nil
	}
	file, err := contentOf(filepath.Join(root, journalFile))
	if err != nil {
		return nil, err
	}
	var steps journal
	if file.Mode&ownerWrites != 0 || json.Unmarshal(file.Data, &steps) != nil {
		return nil, fmt.Errorf("%s was not left by an edit in this workspace; remove it, and keep %s/ out of git", journalFile, scratchDir)
	}
	defer interrupt.Hold()()
	return steps.undo(root)
}

// undo can itself be killed and run again.
func (steps journal) undo(root string) (notes diag.List, _ error) {
	restored, removed := map[string]content{}, []string(nil)
	for _, name := range slices.Sorted(maps.Keys(steps)) {
		_ = removeAndPrune(root, hidden(name)) // if it is there
		present, err := contentOf(filepath.Join(root, name))
		switch step := steps[name]; {
		case err != nil:
			return nil, err
		case present.digest() == step.Before.digest():
		case present.digest() != step.After:
			notes.Warnf(diag.Pos{File: name}, "this file has changed since an edit was killed, so it is left as it is, and may hold a part of that edit")
		case step.Before == nil:
			removed = append(removed, name)
		default:
			restored[name] = *step.Before
		}
	}
	if err := replaceAll(root, restored, removed); err != nil {
		return nil, err
	}
	notes.Warnf(diag.Pos{}, "the last edit was killed before it ended, so it is undone, in %s; run it again", diag.Count(len(restored)+len(removed), "file"))
	return notes, removeAndPrune(root, journalFile)
}
