package commits

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal/decide"
)

// The limits of one commit. docs/rehearsal.md states them.
const (
	mostEntries = 10_000
	mostBytes   = 64 << 20
	// GitHub lists no more, and does not say that it has stopped.
	mostInFolder = 1000
	callsAtOnce  = 8
)

// Prow's client puts a path into a URL as it is.
var plainName = regexp.MustCompile(`^[\w.-]+$`)

// fetch writes the files under dir, one level of folders after another.
func (r *Reader) fetch(commit, dir string) error {
	if r.cache == nil || r.cache.bytes.Load() > mostBytes {
		r.cache = &cache{}
	}
	var mu sync.Mutex
	var bytes atomic.Int64
	entries := 0
	for level := []github.DirectoryContent{{Type: "dir", Path: path.Join(r.Path, prowDir)}}; len(level) > 0; {
		if entries += len(level); entries > mostEntries {
			return decide.Refuse("%s has over %d files and folders", prowDir, mostEntries)
		}
		var below []github.DirectoryContent
		var group errgroup.Group
		group.SetLimit(callsAtOnce)
		for _, entry := range level {
			group.Go(func() error {
				if bytes.Load() > mostBytes {
					return nil
				}
				found, size, err := r.fetchOne(commit, dir, entry)
				bytes.Add(int64(size))
				mu.Lock()
				defer mu.Unlock()
				below = append(below, found...)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		} else if bytes.Load() > mostBytes {
			return decide.Refuse("%s has over %d MiB", prowDir, mostBytes>>20)
		}
		level = below
	}
	return nil
}

func (r *Reader) fetchOne(commit, dir string, entry github.DirectoryContent) (below []github.DirectoryContent, size int, _ error) {
	if entry.Type != "dir" {
		data, err := cached(r.cache, entry.SHA, 1, func() ([]byte, error) { return r.file(commit, entry) })
		if err != nil {
			return nil, 0, err
		}
		return nil, len(data), os.WriteFile(filepath.Join(dir, entry.Path), data, 0o600)
	}
	listed, err := cached(r.cache, entry.SHA, listingBytes, func() ([]github.DirectoryContent, error) {
		listed, err := r.GitHub.GetDirectory(r.Org, r.Repo, entry.Path, commit)
		return listed, unlessMissing(err)
	})
	if err != nil {
		return nil, 0, err
	} else if len(listed) >= mostInFolder {
		return nil, 0, decide.Refuse("%s has %d entries or more, which GitHub does not list", entry.Path, mostInFolder)
	}
	for _, child := range listed {
		child.Path = entry.Path + "/" + child.Name // The same folder may have been listed elsewhere.
		holdsJobs := child.Type == "dir" && strings.HasPrefix(child.Path+"/", path.Join(r.Path, jobsDir)+"/")
		if !holdsJobs && !r.IsLoaded(child.Path) {
			continue
		} else if !plainName.MatchString(child.Name) || strings.HasPrefix(child.Name, "..") {
			return nil, 0, decide.Refuse("%q is not a name that bowsprit generates", child.Path)
		}
		below = append(below, child)
	}
	return below, 0, os.MkdirAll(filepath.Join(dir, entry.Path), 0o700)
}

// file checks git's hash, since GitHub gives nothing for a large file, and follows a link.
func (r *Reader) file(commit string, entry github.DirectoryContent) ([]byte, error) {
	data, err := r.optional(commit, entry.Path)
	if err != nil {
		return nil, err
	}
	// Prow would unpack gzip, to any size.
	if sum := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data)); hex.EncodeToString(sum[:]) != entry.SHA || !utf8.Valid(data) {
		return nil, decide.Refuse("%s is not a plain file of UTF-8 under 1 MiB", entry.Path)
	}
	return data, nil
}

// cache goes by git's hash, so a commit costs calls only for what is new in it. It is dropped when it grows large.
type cache struct {
	values sync.Map
	bytes  atomic.Int64
}

// listingBytes is about what an entry of a folder takes.
const listingBytes = 300

func cached[Item any](c *cache, hash string, itemBytes int, get func() ([]Item, error)) ([]Item, error) {
	known, _ := c.values.Load(hash)
	if items, found := known.([]Item); found {
		return items, nil
	}
	items, err := get()
	if err == nil && hash != "" {
		c.values.Store(hash, items)
		c.bytes.Add(int64(len(items) * itemBytes))
	}
	return items, err
}
