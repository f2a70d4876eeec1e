# Building and `make test` need only Go. The other tools come from .ci/tools.

export CGO_ENABLED := 0

BINARY    := bin/lakebook$(shell go env GOEXE)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
GOLANGCI  := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
UI        := notebook/ui
NPM       := $(UI)/node_modules/.package-lock.json

.PHONY: ui-bundle notebooks screenshot bench bench-stack
.PHONY: help build run install test test-race fuzz test-integration test-trino lint dist clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-17s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/lakebook
	go build -o $(BINARY) .

run: build ## Open the walkthroughs in a browser (ARGS=--headless prints them instead)
	$(BINARY) demo $(ARGS)

install: ## Install lakebook with the Go tool, and register its kernel with Jupyter
	go install .
	"$$(go list -f '{{.Target}}' .)" install

test: ## Run the tests that need only Go
	go test ./...

test-race: ## Run them under the race detector, the heaviest scaled down; needs a C compiler
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race -short -vet=off -timeout 40m ./...

fuzz: ## Fuzz each target in turn, for FUZZTIME each (ARGS=./kernel/... chooses packages)
	set -e; for package in $$(go list $(or $(ARGS),./...)); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(or $(FUZZTIME),1m) $$package; \
		done; \
	done

test-integration: $(NPM) ## Test against MinIO, Jupyter, DuckDB and Chromium, fetching the first three with micromamba
	tools=$$(.ci/tools) && LAKEBOOK_TOOLS=$$tools go test -tags integration -count 1 -timeout 30m ./integration/... $(ARGS)

test-trino: ## Test the accelerator on a Trino cluster of two nodes, fetching Trino and MinIO with micromamba
	tools=$$(LAKEBOOK_TOOLS= .ci/tools trino.yml) && LAKEBOOK_TOOLS=$$tools go test -tags integration,trino -count 1 -parallel 4 -timeout 40m -run TestAccelerator ./integration $(ARGS)

lint: $(NPM) ## Run golangci-lint, eslint and tsc on the browser UI, and ruff and mypy on the Python
	go run $(GOLANGCI) run
	npm --prefix $(UI) run lint
	tools=$$(.ci/tools) && $$tools/bin/ruff check && $$tools/bin/mypy

$(NPM): $(UI)/package-lock.json
	npm --prefix $(UI) ci --ignore-scripts

ui-bundle: $(NPM) ## Rebuild the UI's library bundle from its lock file
	npm --prefix $(UI) run bundle

notebooks: build ## Rerun the walkthroughs and save their outputs
	set -e; for book in notebooks/*.ipynb; do $(BINARY) run $$book -o $$book; done

screenshot: build $(NPM) ## Retake docs/screenshot.png in Chromium
	PATH="$(CURDIR)/bin:$$PATH" node $(UI)/test/screenshot.js docs/screenshot.png

bench: build ## Time queries beside DuckDB, which needs a C compiler (ARGS="series --runs 5"; see ARGS=--help)
	CGO_ENABLED=1 go build -C bench/tools -o "$${XDG_CACHE_HOME:-$$HOME/.cache}/lakebook-bench/bin/" ./...
	go build -o "$${XDG_CACHE_HOME:-$$HOME/.cache}/lakebook-bench/bin/" ./bench/api
	tools=$$(.ci/tools) && $$tools/bin/python bench/compare.py $(BINARY) $(ARGS)

bench-stack: build ## Time the server, kernel and runner beside the Python ones
	tools=$$(.ci/tools) && $$tools/bin/python bench/stack.py $(BINARY) $(ARGS)

dist: ## Vet and build for each platform, into archives with licences and checksums in dist/
	rm -rf dist
	go run ./internal/dist dist $(PLATFORMS)

clean: ## Remove what was built
	rm -rf bin dist
