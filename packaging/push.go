package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	ecr "github.com/awslabs/amazon-ecr-credential-helper/ecr-login/api"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/authn/github"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// push changes nothing if the tag has this image already, so it can be repeated where tags are immutable.
func (r release) push(repository string) error {
	tag, err := r.tag(repository)
	if err != nil {
		return err
	}
	index, err := r.readImage()
	if err != nil {
		return err
	}
	if err := remote.WriteIndex(tag, index, remote.WithAuthFromKeychain(keychain{})); err != nil {
		return explain(tag, err)
	}
	digest, err := index.Digest()
	if err == nil {
		_, err = fmt.Printf("Pushed %s.\nUnless your generated manifests name that already, set this in prow/:\ncontrollerImage: \"%[1]s@%s\"\n", tag, digest)
	}
	return err
}

// mayPush needs no image.
func (r release) mayPush(repository string) error {
	tag, err := r.tag(repository)
	if err != nil {
		return err
	}
	return explain(tag, remote.CheckPushPermission(tag, keychain{}, remote.DefaultTransport))
}

func (r release) tag(repository string) (name.Tag, error) {
	tag, err := name.NewTag(repository+":"+r.version, name.StrictValidation)
	if err != nil {
		return tag, fmt.Errorf("%q is not a registry and repository without a tag, such as registry.example.com/%s", repository, controller)
	}
	return tag, nil
}

// explain says what to do about a registry's refusal.
func explain(tag name.Tag, err error) error {
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		for _, reason := range refusal.Errors {
			switch reason.Code {
			case transport.NameUnknownErrorCode:
				return fmt.Errorf("the repository %s does not exist; create it first, or apply the workspace's generated/aws/: %w", tag.Repository, err)
			case transport.TagInvalidErrorCode:
				return fmt.Errorf("%s holds another build, and its tag cannot be moved; keep that build, delete it, or push to another repository: %w", tag, err)
			}
		}
	}
	return err
}

// keychain signs in as Docker's configuration says, or else to GitHub's registry with GITHUB_TOKEN.
// For ECR it tries the AWS credentials first, because Docker keeps a login after it has expired.
type keychain struct{}

func (keychain) Resolve(target authn.Resource) (authn.Authenticator, error) {
	others := authn.NewMultiKeychain(authn.DefaultKeychain, github.Keychain)
	registry, notECR := ecr.ExtractRegistry(target.RegistryStr())
	if notECR != nil {
		return others.Resolve(target)
	}
	auth, err := signInToECR(context.Background(), registry.Region, target.RegistryStr())
	if err == nil {
		return &authn.Basic{Username: auth.Username, Password: auth.Password}, nil
	}
	err = fmt.Errorf("your AWS credentials could not sign in to %s: %w", target.RegistryStr(), err)
	if login, dockerErr := others.Resolve(target); dockerErr == nil && login != authn.Anonymous {
		fmt.Fprintln(os.Stderr, "packaging: using Docker's login, because", err)
		return login, nil
	}
	return nil, err
}

func signInToECR(ctx context.Context, region, host string) (*ecr.Auth, error) {
	// The library would leave the token in the home folder, and use it again for another role.
	if err := os.Setenv("AWS_ECR_DISABLE_CACHE", "true"); err != nil {
		return nil, err
	}
	client, err := ecr.DefaultClientFactory{}.NewClientFromRegion(ctx, region)
	if err != nil {
		return nil, err
	}
	return client.GetCredentials(ctx, host)
}
