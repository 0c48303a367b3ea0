# `make test` and `make demo` need only Go, git and make.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X dotclaude/internal/cli.version=$(VERSION)
# CI passes TESTFLAGS=-race, which needs a C compiler.
TESTFLAGS ?=

.PHONY: build test lint generate check-generated

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

test:
	go test -timeout 40m $(TESTFLAGS) ./...

lint:
	golangci-lint run ./...

generate:
	go tool sqlc generate

check-generated:
	go tool sqlc diff
