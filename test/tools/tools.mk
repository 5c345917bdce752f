# The real programs that the tests run. Include this file from the repository root.
#
# Prow and cue come from the root module, and most others from the module in this folder. The two
# use the same version of whatever they both need, so Go compiles it once. test/versions checks that.

TOOLS_DIR := $(CURDIR)/.tools
TOOLS_BIN := $(TOOLS_DIR)/bin

KUBE_PROGRAMS := kube-apiserver kube-controller-manager kube-scheduler
KUBE_TOOLS := $(addprefix $(TOOLS_BIN)/,$(KUBE_PROGRAMS))
PROW_TOOLS := $(addprefix $(TOOLS_BIN)/,hook prow-controller-manager horologium sinker tide crier \
	deck status-reconciler ghproxy branchprotector)
PROW_PLUGINS := $(addprefix $(TOOLS_BIN)/,needs-rebase cherrypicker)

# What every lab needs, whichever Argo CD and Kubernetes it runs.
LAB_TOOLS := $(PROW_TOOLS) $(PROW_PLUGINS) $(TOOLS_BIN)/etcd $(TOOLS_BIN)/kwok
LAB_FILES := $(TOOLS_DIR)/prow.dir

# The lab's usual Argo CD and Kubernetes.
PLATFORM_TOOLS := $(KUBE_TOOLS) $(TOOLS_BIN)/argocd $(TOOLS_BIN)/kustomize $(TOOLS_BIN)/karpenter
ARGOCD_SCRIPTS := $(TOOLS_BIN)/git-verify-wrapper.sh $(TOOLS_BIN)/gpg-wrapper.sh
PLATFORM_FILES := $(TOOLS_DIR)/argocd.dir $(TOOLS_DIR)/karpenter.dir $(ARGOCD_SCRIPTS)

# What tests run outside the lab.
TEST_TOOLS := $(addprefix $(TOOLS_BIN)/,checkconfig cue promql actionlint)

# The folders of modules whose CRDs the tests apply. Nothing of them is built.
CRD_FILES := $(TOOLS_DIR)/external-secrets.dir $(TOOLS_DIR)/prometheus-operator.dir

# The compiler and the linters trade memory for time.
FAST_COMPILER := GOGC=400

# $(call build-tool,MODULE FOLDER,PACKAGE[,LINKER FLAGS])
#
# `go run` keeps the stripped executable in Go's build cache, which `go build` does not, so a fresh
# clone links nothing. With -exec, it "runs" the executable by installing it.
define build-tool
@mkdir -p $(@D)
@$(FAST_COMPILER) go -C $(1) run $(if $(3),-ldflags '$(3)') -exec install $(2) $@
endef

# $(call record-folder,MODULE FOLDER,DEPENDENCY) writes where the module cache has the dependency.
record-folder = @go -C $(1) list -m -f '{{.Dir}}' $(2) >$@.tmp && mv $@.tmp $@

module-files = $(1)/go.mod $(1)/go.sum test/tools/tools.mk
version-of = $(shell go -C $(1) list -m -f '{{.Version}}' $(2))

# Without its stamp the API server calls itself v0.0.0, and clients turn features off.
kube-stamp = -X k8s.io/component-base/version.gitVersion=$(1) \
	-X k8s.io/component-base/version.gitMajor=1 \
	-X k8s.io/component-base/version.gitMinor=$(word 2,$(subst ., ,$(1)))
build-kube = $(call build-tool,$(1),k8s.io/kubernetes/cmd/$(@F),$(call kube-stamp,$(call version-of,$(1),k8s.io/kubernetes)))

# Argo CD asks kustomize for its version.
KUSTOMIZE := sigs.k8s.io/kustomize/kustomize/v5
build-kustomize = $(call build-tool,$(1),$(KUSTOMIZE),-X sigs.k8s.io/kustomize/api/provenance.version=$(call version-of,$(1),$(KUSTOMIZE)))

$(PROW_TOOLS) $(TOOLS_BIN)/checkconfig: $(call module-files,.)
	$(call build-tool,.,sigs.k8s.io/prow/cmd/$(@F))

$(PROW_PLUGINS): $(call module-files,.)
	$(call build-tool,.,sigs.k8s.io/prow/cmd/external-plugins/$(@F))

# The lab reads the ProwJob CRD and Deck's templates there. Building Deck downloads them.
$(TOOLS_DIR)/prow.dir: $(TOOLS_BIN)/deck
	$(call record-folder,.,sigs.k8s.io/prow)

$(TOOLS_DIR)/external-secrets.dir: MODULE := github.com/external-secrets/external-secrets@v0.16.2
$(TOOLS_DIR)/prometheus-operator.dir: MODULE := github.com/prometheus-operator/prometheus-operator@v0.95.2
$(CRD_FILES): test/tools/tools.mk
	@mkdir -p $(@D)
	@go mod download $(MODULE) && go list -m -f '{{.Dir}}' $(MODULE) >$@.tmp && mv $@.tmp $@

$(TOOLS_BIN)/cue: $(call module-files,.)
	$(call build-tool,.,cuelang.org/go/cmd/cue)

# KUBE_BIN names a folder that has them already, which saves minutes of compiling.
$(KUBE_TOOLS): $(call module-files,test/tools)
ifdef KUBE_BIN
	@install -D $(KUBE_BIN)/$(@F) $@
else
	$(call build-kube,test/tools)
endif

$(TOOLS_BIN)/etcd: $(call module-files,test/tools)
	$(call build-tool,test/tools,go.etcd.io/etcd/server/v3)

$(TOOLS_BIN)/kwok: $(call module-files,test/tools)
	$(call build-tool,test/tools,sigs.k8s.io/kwok/cmd/kwok)

# The real controller, with the provider that makes Node objects.
$(TOOLS_BIN)/karpenter: $(call module-files,test/tools)
	$(call build-tool,test/tools,sigs.k8s.io/karpenter/kwok)

# The lab reads that provider's CRD there.
$(TOOLS_DIR)/karpenter.dir: $(TOOLS_BIN)/karpenter
	$(call record-folder,test/tools,sigs.k8s.io/karpenter)

$(TOOLS_BIN)/argocd: $(call module-files,test/tools) $(wildcard test/tools/argocd/*.go)
	$(call build-tool,test/tools,./argocd)

$(TOOLS_DIR)/argocd.dir: $(TOOLS_BIN)/argocd
	$(call record-folder,test/tools,github.com/argoproj/argo-cd/v3)

# Argo CD's image has these on its path.
$(ARGOCD_SCRIPTS): $(TOOLS_DIR)/argocd.dir
	@install "$$(cat $<)/hack/$(@F)" $@

$(TOOLS_BIN)/kustomize: $(call module-files,test/tools)
	$(call build-kustomize,test/tools)

$(TOOLS_BIN)/promql: $(call module-files,test/tools) $(wildcard test/tools/promql/*.go)
	$(call build-tool,test/tools,./promql)

$(TOOLS_BIN)/actionlint: $(call module-files,test/tools/actionlint)
	$(call build-tool,test/tools/actionlint,github.com/rhysd/actionlint/cmd/actionlint)
