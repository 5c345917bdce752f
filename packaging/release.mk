# A release's archives and image. Include this file from the repository root.

VERSION := $(shell sed -n 's/^const Release = "\(.*\)"/\1/p' internal/version/version.go)
CLI_PLATFORMS ?= linux/amd64 linux/arm64 darwin/arm64
IMAGE_PLATFORMS ?= linux/amd64 linux/arm64

PROGRAMS := $(TOOLS_DIR)/release
PACKAGING := go -C packaging run . -version $(VERSION) -programs $(PROGRAMS)

# `init` writes the command's origin and commit into a workspace's workflows, so GOFLAGS must not leave the commit out.
# `make build` has no stamp: tests build the same file without one, and each would link it again.
STAMP = -X github.com/bowsprit-ci/bowsprit/generators/internal/workspace/scaffold.origin=$(shell sh packaging/origin.sh)
WITH_COMMIT := -buildvcs=auto

# $(call cross-build,PLATFORMS,MODULE FOLDER,PACKAGE[,LINKER FLAGS,FLAGS])
define cross-build
set -e; for platform in $(1); do os=$${platform%/*} arch=$${platform#*/}; \
	$(FAST_COMPILER) CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go -C $(2) build -trimpath $(5) -ldflags '-s -w $(4)' -o $(PROGRAMS)/$${os}_$$arch/ $(3); \
done
endef

.PHONY: install dist image push-image publish test-release
install:
	$(FAST_COMPILER) go install $(WITH_COMMIT) -ldflags '$(STAMP)' ./generators/cmd/bowsprit

dist:
	$(call cross-build,$(CLI_PLATFORMS),.,./generators/cmd/bowsprit,$(STAMP),$(WITH_COMMIT))
	$(PACKAGING) archives $(CLI_PLATFORMS)

image:
	$(call cross-build,$(IMAGE_PLATFORMS),.,./controllers/cmd/bowsprit-controller)
	$(call cross-build,$(IMAGE_PLATFORMS),packaging/authenticator,sigs.k8s.io/aws-iam-authenticator/cmd/aws-iam-authenticator)
	$(PACKAGING) image $(IMAGE_PLATFORMS)

need-repository = @test -n "$$REPOSITORY" || { echo 'Say where: make $@ REPOSITORY=registry.example.com/bowsprit-controller' >&2; exit 2; }

push-image:
	$(need-repository)
	$(PACKAGING) push "$$REPOSITORY"

# The build takes minutes, so this first sees that the push would be let in.
publish:
	$(need-repository)
	$(PACKAGING) may-push "$$REPOSITORY"
	@$(MAKE) --no-print-directory image
	@$(MAKE) --no-print-directory push-image

# `make test` runs the same tests on a release of this machine's own builds.
test-release:
	go -C packaging test -count 1 . -built $(VERSION)
