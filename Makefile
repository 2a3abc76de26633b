GOLANGCI_LINT ?= go tool -modfile=tools/go.mod golangci-lint
VERSION ?= $(shell git describe --tags --always --dirty)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST ?= dist
BENCH ?= .
ROUNDS ?= 15
FUZZTIME ?= 1m
SEED ?= $(shell date +%s)
TRIALS ?= 2000

.PHONY: build demo test integration drift lint self-check verify docs dist release bench fuzz vscode

build:
	go build -o lockcheck ./cmd/lockcheck

demo: build
	./lockcheck run --root fixtures/demo --exit-zero

test:
	go test ./...
	go test -C tools ./...

# These need the programs that .ci/run installs.
integration:
	go test -tags integration -count=1 -timeout 45m ./integration

# A long run of the comparison with real package managers. The trials are shared among all tools, and TOOL runs
# one tool's share. KEEP names a directory for the files of each disagreement.
drift:
	LOCKCHECK_DRIFT_SEED=$(SEED) LOCKCHECK_DRIFT_TRIALS=$(TRIALS) LOCKCHECK_DRIFT_KEEP="$(abspath $(KEEP))" \
		go test -tags integration -count=1 -timeout 0 -v -run '^TestDrift$$/^$(TOOL)' ./integration

lint:
	go build ./...
	go vet -tags integration ./...
	go vet -C tools ./...
	$(GOLANGCI_LINT) run ./...

self-check: build
	./lockcheck run

verify: lint test self-check

docs:
	LOCKCHECK_UPDATE=1 go test ./rules ./cmd/lockcheck/internal/config -run IsCurrent

dist:
	scripts/dist.sh "$(DIST)" "$(VERSION)" $(TARGETS)

# Records the archives' checksums for a release commit: see docs/contributing/releasing.md.
release:
	@echo "$(VERSION)" | grep -Eqx 'v[0-9]+\.[0-9]+\.[0-9]+(-[a-z]+\.[0-9]+)?' || { echo "usage: make release VERSION=v1.2.3" >&2; exit 2; }
	$(MAKE) dist
	cp "$(DIST)/release.txt" release.txt

# REPOS names git work trees, and ZIZMOR, OSV_SCANNER and LOCKFILE_LINT the peers if they are not on the path.
bench:
	go test ./bench -run '^$$' -bench '$(BENCH)' -benchtime $(ROUNDS)x -timeout 2h

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

# Writes editors/vscode/lockcheck.vsix. It needs Node 22.18 or later.
vscode:
	cd editors/vscode && npm ci && npm run check && npm run package
