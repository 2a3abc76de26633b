GOLANGCI_LINT ?= go tool -modfile=tools/go.mod golangci-lint

.PHONY: build demo test integration lint self-check verify docs

build:
	go build -o lockcheck ./cmd/lockcheck

demo: build
	./lockcheck run --root fixtures/demo --exit-zero

test:
	go test ./...

# These need the programs that .ci/run installs.
integration:
	go test -tags integration -count=1 -timeout 30m ./integration

lint:
	go build ./...
	go vet -tags integration ./...
	$(GOLANGCI_LINT) run ./...

self-check: build
	./lockcheck run

verify: lint test self-check

docs:
	LOCKCHECK_UPDATE=1 go test ./rules -run TestReferenceIsCurrent
