# Go fetches this toolchain by itself. Prow does not compile on an older one.
export GOTOOLCHAIN := go1.27.3

.PHONY: generate check build test test-unit lint bench lab-up lab-down demo soak reference

generate check: build
	bin/bowsprit $@

build:
	$(FAST_COMPILER) go build -o bin/bowsprit ./generators/cmd/bowsprit

include test/tools/tools.mk test/tools/argocd-2.14.mk packaging/release.mk test/node/node.mk

OUR_PROGRAMS := $(CURDIR)/bin/bowsprit=./generators/cmd/bowsprit \
	$(TOOLS_BIN)/bowsprit-controller=./controllers/cmd/bowsprit-controller \
	$(TOOLS_BIN)/lab=./test/lab/cmd/lab

# With these built, nothing that the lab needs is left to download.
.PHONY: tools
tools:
	@MAKE='$(MAKE)' test/tools/progress.sh $(OUR_PROGRAMS) $(LAB_TOOLS) $(PLATFORM_TOOLS) $(EXTRA_TOOLS)
	@$(MAKE) --silent $(LAB_FILES) $(PLATFORM_FILES) $(CRD_FILES)

.PHONY: $(CURDIR)/bin/bowsprit $(TOOLS_BIN)/lab $(TOOLS_BIN)/bowsprit-controller
$(CURDIR)/bin/bowsprit: build

$(TOOLS_BIN)/bowsprit-controller:
	$(FAST_COMPILER) go build -o $@ ./controllers/cmd/bowsprit-controller

$(TOOLS_BIN)/lab:
	$(FAST_COMPILER) go build -o $@ ./test/lab/cmd/lab

# What provides the nodes for jobs: groups or karpenter.
NODES ?= groups
lab-up: tools
	@$(TOOLS_BIN)/lab -nodes $(NODES) up

lab-down: $(TOOLS_BIN)/lab
	@$(TOOLS_BIN)/lab down

demo: tools
	@$(TOOLS_BIN)/lab demo

# Each seed runs with the controllers, and then without. The even ones run on Karpenter.
SEEDS ?= 1 2 3 4 5
soak: tools
	status=0; for seed in $(SEEDS); do for baseline in false true; do \
		go test ./test/soak -run TestSoak -count 1 -v -timeout 40m -jobs 1000 -seed $$seed -baseline=$$baseline -karpenter=$$((1 - seed % 2)) || status=1; \
	done; done; exit $$status

# The labs mostly wait, but more than two at once starve each other on a small machine. The longest go first.
# `make lint` runs vet.
test: EXTRA_TOOLS := $(TEST_TOOLS)
test: tools
	@test -x $(TOOLS_DIR)/tofu/bin/tofu || echo 'OpenTofu is missing, so test/aws is skipped. `make tofu` installs it.'
	$(FAST_COMPILER) go test -vet=off -p 2 -timeout 30m ./test/e2e ./test/removal ./test/install ./test/revival ./generators/cmd/bowsprit ./test/aws ./...
	$(FAST_COMPILER) go -C packaging test -vet=off -count 1 .

# OpenTofu, the AWS provider and moto, for test/aws. They take 1.5 GB.
.PHONY: tofu
tofu:
	micromamba create --yes --quiet --prefix $(TOOLS_DIR)/tofu --override-channels --channel conda-forge \
		opentofu=1.11.5 terraform-provider-aws=6.46.0 moto=5.1.22 flask flask-cors jsonpath-ng

# The end-to-end tests again, under Argo CD 2.14. E2E picks among them.
E2E ?= .
.PHONY: test-argocd-2.14
test-argocd-2.14:
	@MAKE='$(MAKE)' test/tools/progress.sh $(OUR_PROGRAMS) $(LAB_TOOLS) $(OLD_PLATFORM_TOOLS)
	@$(MAKE) --silent $(LAB_FILES) $(OLD_PLATFORM_FILES)
	$(FAST_COMPILER) go test -vet=off -count 1 -v -timeout 20m ./test/e2e -run '$(E2E)' -skip Corpus -platform argocd-2.14

# Compares the rendered Karpenter with its Helm chart.
.PHONY: test-chart
test-chart:
	go test -vet=off -count 1 ./test/pools -run Chart -helm helm

test-unit:
	go test -short ./...

reference:
	go test ./generators/cmd/bowsprit ./controllers/cmd/bowsprit-controller -run Reference -update

.PHONY: codegen lint-codegen
codegen:
	$(FAST_COMPILER) go generate ./...

# Compares the working tree before and after, through an index of its own, so that nothing need be committed.
lint-codegen:
	@set -e; scratch=$$(mktemp -d); trap 'rm -r "$$scratch"' EXIT; \
	snapshot() { GIT_INDEX_FILE="$$scratch/index" sh -c 'git add --all && git write-tree'; }; \
	before=$$(snapshot); $(MAKE) --no-print-directory codegen; after=$$(snapshot); \
	git --no-pager diff --stat --exit-code $$before $$after || \
		{ echo 'These files were out of date, and `make codegen` has rewritten them.' >&2; exit 1; }

lint: lint-codegen
	set -e; export $(FAST_COMPILER); linter=$$(go -C test/tools/golangci-lint tool -n golangci-lint); \
	for module in . packaging test/tools; do (cd $$module && go vet ./... && "$$linter" run); done

# Needs BOWSPRIT_CORPUS; see docs/development.md.
bench: tools
	go test -p 1 ./test/... -run '^$$' -bench . -benchtime 1x -timeout 60m
