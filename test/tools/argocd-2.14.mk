# The lab's other platform: Argo CD 2.14. It cannot use our versions of Kubernetes' libraries, so it has a module of its own.

OLD_DIR := $(TOOLS_DIR)/argocd-2.14
OLD_BIN := $(OLD_DIR)/bin
OLD_SHARED := $(addprefix $(OLD_BIN)/,$(KUBE_PROGRAMS) etcd kwok)

OLD_PLATFORM_TOOLS := $(KUBE_TOOLS) $(OLD_BIN)/argocd $(OLD_BIN)/kustomize
OLD_PLATFORM_FILES := $(OLD_DIR)/argocd.dir $(OLD_SHARED)

$(OLD_BIN)/argocd: $(call module-files,test/tools/argocd-2.14)
	$(call build-tool,test/tools/argocd-2.14,github.com/argoproj/argo-cd/v2/cmd)

$(OLD_DIR)/argocd.dir: $(OLD_BIN)/argocd
	$(call record-folder,test/tools/argocd-2.14,github.com/argoproj/argo-cd/v2)

$(OLD_BIN)/kustomize: $(call module-files,test/tools/argocd-2.14)
	$(call build-kustomize,test/tools/argocd-2.14)

# Both platforms run the same control plane.
$(OLD_SHARED): $(OLD_BIN)/%: $(TOOLS_BIN)/% test/tools/argocd-2.14.mk
	@mkdir -p $(@D)
	@ln -sf ../../bin/$(@F) $@
