package github

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	prowgithub "sigs.k8s.io/prow/pkg/github"
)

// Files are texts by path. An empty one is removed.
type Files map[string]string

func (r *Repo) commit(ctx context.Context, message string, files Files) (_ string, err error) {
	for name, text := range files {
		if text == "" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(r.git.Dir, name)))
		} else {
			err = errors.Join(err, r.git.Write(name, []byte(text)))
		}
	}
	if err != nil {
		return "", err
	}
	return r.git.Commit(ctx, message)
}

// contents gives a folder's entries or a file's text. Like GitHub, it gives no text for a file of over 1 MiB.
func (r *Repo) contents(request *http.Request) (int, any) {
	name, commit := request.PathValue("path"), request.FormValue("ref")
	if data, err := r.git.Blob(request.Context(), commit, name); err == nil && len(data) > 1<<20 {
		return http.StatusOK, prowgithub.Content{}
	} else if err == nil {
		return http.StatusOK, prowgithub.Content{Content: base64.StdEncoding.EncodeToString(data)}
	}
	listing, err := r.git.Git(request.Context(), "ls-tree", "-z", commit+":"+name)
	if err != nil {
		return http.StatusNotFound, notFound
	}
	var entries []prowgithub.DirectoryContent
	for line := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		about, child, _ := strings.Cut(line, "\t")
		fields, kind := strings.Fields(about), "file"
		if fields[1] == "tree" {
			kind = "dir"
		}
		entries = append(entries, prowgithub.DirectoryContent{SHA: fields[2], Type: kind, Name: child, Path: path.Join(name, child)})
	}
	return http.StatusOK, entries
}

func (r *Repo) compare(request *http.Request) (int, any) {
	base, head, _ := strings.Cut(request.PathValue("commits"), "...")
	commit, err := r.git.Git(request.Context(), "merge-base", base, head)
	if err != nil {
		return http.StatusNotFound, notFound
	}
	return http.StatusOK, object{"merge_base_commit": object{"sha": commit}}
}

func (p *Pull) changes(*http.Request) (int, any) {
	var changes []prowgithub.PullRequestChange
	for name := range p.files {
		changes = append(changes, prowgithub.PullRequestChange{Filename: name, Status: string(prowgithub.PullRequestFileAdded), Additions: 1})
	}
	return http.StatusOK, changes
}
