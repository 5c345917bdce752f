package bump

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/imageref"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const registryTimeout = 30 * time.Second

// Unpublished asks each image's registry, with Docker's logins, and returns the images that are not there.
func Unpublished(ctx context.Context, images []imageref.Image) (sets.Set[imageref.Image], error) {
	published, err := parallel.Map(images, func(image imageref.Image) (bool, error) {
		found, err := isPublished(ctx, image)
		if err != nil {
			// The error may quote the server.
			return false, fmt.Errorf("asking the registry for %s: %s; nothing was written", image, tree.Printable(err.Error()))
		}
		return found, nil
	})
	missing := sets.New[imageref.Image]()
	for i, image := range images {
		if !published[i] {
			missing.Insert(image)
		}
	}
	return missing, err
}

func isPublished(ctx context.Context, image imageref.Image) (bool, error) {
	reference, err := name.ParseReference(image.String())
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	_, err = remote.Head(reference, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
	if refusal, ok := errors.AsType[*transport.Error](err); ok && refusal.StatusCode == http.StatusNotFound {
		return false, nil
	}
	return err == nil, err
}
