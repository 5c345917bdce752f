package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// writeArchives replaces dist/archives with an archive of the CLI for each platform, and their checksums.
func (r release) writeArchives() error {
	return replaceFolder(filepath.Join(r.dist, "archives"), func(dir string) error {
		var sums []byte
		for _, p := range r.platforms {
			name := fmt.Sprintf("bowsprit_%s_%s", r.version, p)
			program := r.program(p, "bowsprit")
			notices, err := noticesFor(program)
			if err != nil {
				return err
			}
			data, err := tarball(program.in(name), r.licence().in(name), notices.in(name))
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, name+".tar.gz"), data, 0o666); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s.tar.gz\n", sha256.Sum256(data), name)
		}
		return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o666)
	})
}

func (r release) licence() file {
	return file{name: "LICENSE", from: filepath.Join(r.source, "LICENSE")}
}

// replaceFolder leaves the old folder as it is if fill fails.
func replaceFolder(dir string, fill func(dir string) error) error {
	next := dir + ".new"
	if err := errors.Join(os.RemoveAll(next), os.MkdirAll(next, 0o777)); err != nil {
		return err
	}
	if err := fill(next); err != nil {
		return errors.Join(err, os.RemoveAll(next))
	}
	return errors.Join(os.RemoveAll(dir), os.Rename(next, dir))
}
