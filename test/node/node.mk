# A real kubelet, in a virtual machine. Include this file from the repository root. docs/lab.md describes it.

NODE_DIR := $(TOOLS_DIR)/node
NODE_UTILITIES := $(addprefix $(NODE_DIR)/,entrypoint initupload sidecar)

.PHONY: test-node node-needs
node-needs:
	@for program in qemu-system-x86_64 mmdebstrap mke2fs unshare ip micromamba; do command -v $$program >/dev/null || { \
		echo "make test-node needs $$program. It needs micromamba, and Debian's qemu-system-x86, mmdebstrap, e2fsprogs and iproute2." >&2; exit 2; }; done

$(NODE_DIR)/root.ext4: test/node/disk.sh $(shell find test/node/guest -type f) | node-needs
	test/node/disk.sh $(NODE_DIR)

# The same flags as for the controller's image, so that Go compiles what they share once.
$(NODE_UTILITIES): $(call module-files,.)
	$(FAST_COMPILER) CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go build -trimpath -ldflags '-s -w' -o $@ sigs.k8s.io/prow/cmd/$(@F)

# NODE_FLAGS=-record rewrites the histories that the quick tests replay.
test-node: IMAGE_PLATFORMS := linux/amd64
test-node: node-needs tools image $(NODE_DIR)/root.ext4 $(NODE_UTILITIES)
	test/node/images.sh $(NODE_DIR) dist/image
	go test -vet=off -count 1 -v -timeout 60m -exec $(CURDIR)/test/node/isolate.sh ./test/node -machine $(NODE_DIR) $(NODE_FLAGS)
