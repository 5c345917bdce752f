package main

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	layers "github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const (
	controller = "bowsprit-controller"
	// authenticator is the program that kubeconfigs for EKS name.
	authenticator = "aws-iam-authenticator"
	bin           = "usr/local/bin"
	// user is that of the generated Deployments.
	user = "65532:65532"
	// tagAnnotation is how an OCI layout names what it holds.
	tagAnnotation = "org.opencontainers.image.ref.name"
)

// writeImage replaces dist/image with an OCI layout that holds one index, with an image for each platform.
func (r release) writeImage() error {
	var index v1.ImageIndex = empty.Index
	for _, p := range r.platforms {
		image, err := r.image(p)
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: p.os, Architecture: p.arch}}})
	}
	return replaceFolder(filepath.Join(r.dist, "image"), func(dir string) error {
		written, err := layout.Write(dir, empty.Index)
		if err != nil {
			return err
		}
		return written.AppendIndex(index, layout.WithAnnotations(map[string]string{tagAnnotation: r.version}))
	})
}

func (r release) image(p platform) (v1.Image, error) {
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: p.os, Architecture: p.arch, Created: v1.Time{Time: epoch}, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + bin + "/" + controller}, User: user, Env: []string{"PATH=/" + bin, "HOME=/"},
			Labels: map[string]string{
				"org.opencontainers.image.title": controller, "org.opencontainers.image.version": r.version, "org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	notices, err := noticesFor(r.program(p, controller), r.program(p, authenticator))
	if err != nil {
		return nil, err
	}
	notices.data = append(notices.data, certificatesNotice...)
	// The first layer seldom changes, so nodes keep it from one release to the next.
	for _, files := range [][]file{
		{
			{name: "etc/passwd", data: []byte("nonroot:x:" + user + "::/:/sbin/nologin\n")},
			{name: "etc/ssl/certs/ca-certificates.crt", data: rootCertificates()},
			r.program(p, authenticator).in(bin),
		},
		{r.licence(), notices, r.program(p, controller).in(bin)},
	} {
		data, err := tarball(files...)
		if err != nil {
			return nil, err
		}
		layer, err := layers.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }, layers.WithMediaType(types.OCILayer))
		if err != nil {
			return nil, err
		}
		if image, err = mutate.AppendLayers(image, layer); err != nil {
			return nil, err
		}
	}
	return image, nil
}

const certificatesNotice = `
==== /etc/ssl/certs/ca-certificates.crt ====

These are the root certificates of Mozilla's NSS, under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Their source is lib/ckfw/builtins/certdata.txt in https://hg.mozilla.org/projects/nss
`

// rootCertificates are Mozilla's, without those that it trusts only in part, which a file cannot express.
func rootCertificates() (text []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text
}

func (r release) readImage() (v1.ImageIndex, error) {
	dir := filepath.Join(r.dist, "image")
	written, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		return nil, err
	}
	manifest, err := written.IndexManifest()
	if err != nil {
		return nil, err
	}
	if len(manifest.Manifests) != 1 || manifest.Manifests[0].Annotations[tagAnnotation] != r.version {
		return nil, fmt.Errorf("%s does not hold %s; run `make image`", dir, r.version)
	}
	return written.ImageIndex(manifest.Manifests[0].Digest)
}
