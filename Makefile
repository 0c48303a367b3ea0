# `make test` and `make demo` need only Go, git and make.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X dotclaude/internal/cli.version=$(VERSION) -X dotclaude/internal/mcp.version=$(VERSION)
# The board serves plain HTTP on loopback, and HTTP/2 would add to the start-up of every hook.
GOOPTS := -trimpath -tags nethttpomithttp2
# CI passes TESTFLAGS=-race, which needs a C compiler.
TESTFLAGS ?=

.PHONY: build demo dist stress bench bench-peers install test test-git test-host test-browser test-npm test-runners
.PHONY: lint check-plugins generate check-generated check-compat check-workflow

build:
	CGO_ENABLED=0 go build $(GOOPTS) -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

# Into GOBIN, or ~/go/bin. `make install GOBIN=$HOME/.local/bin` picks another folder.
install:
	CGO_ENABLED=0 go install $(GOOPTS) -ldflags '$(LDFLAGS)' ./cmd/...
	@bin=$$(go env GOBIN); bin=$${bin:-$$(go env GOPATH)/bin}; echo "Installed into $$bin. Next: dotclaude install"; \
	case ":$$PATH:" in *":$$bin:"*) ;; \
	*) echo "That folder is not on your PATH. Add it: export PATH=\"$$bin:\$$PATH\"";; esac

dist: build
	@scripts/dist.sh '$(VERSION)' $(GOOPTS) -ldflags '$(LDFLAGS)'

test:
	go test -timeout 40m $(TESTFLAGS) ./...

# The transcripts and the tests of the git package, on whichever git is first on the PATH.
test-git:
	@git version
	go test -count=1 -timeout 40m ./integration ./internal/sys/git

# The plugin in the real Claude Code, and `dotclaude run` on that and the other real hosts, against a scripted model.
# Needs Linux, npm, sqlite3, tmux, bubblewrap and socat.
test-host:
	go test -tags host -count=1 -timeout 40m ./integration/host

# Parallel packages in a real npm project with husky, and the MCP inspector on the server. Needs npm, and its registry.
test-npm:
	go test -tags npm -count=1 -run TestNpm ./integration ./integration/mcp

# Proof with the real test runners, from `init --detect` on. Needs npm, its registry, and a PYTHON that has pytest,
# venv, setuptools and wheel.
PYTHON ?= python3
test-runners:
	go test -tags runners -count=1 -timeout 20m -run TestRunners ./integration -python '$(PYTHON)'

demo: build
	@demo/demo.sh

# This build beside the newest release. Needs hyperfine, sqlite3, GNU time and a clone with full history.
# ONLY is a regular expression that picks rows by name: ONLY=status, ONLY='first build', ONLY='hook|Overview'.
ONLY ?=
ROUNDS ?= 12
bench: build
	@go run ./integration/bench -only '$(value ONLY)' -rounds $(ROUNDS)

# This build beside other tools. Needs hyperfine and npm.
bench-peers: build
	@go run ./integration/bench -peers

# The fault tests in full, then each fuzz target. `make test` runs a slice of them.
SEED ?= 1
stress:
	go test -v -count=1 -parallel 3 -timeout 2h ./integration/stress -full -seed $(SEED)
	go test -v -count=1 -timeout 2h ./integration/walk -seed $(SEED) -seeds 32 -actions 80
	scripts/fuzz.sh

# The board in real Chromium, and a type check of its script. Needs chromium and npm.
test-browser: check-plugins
	npx --yes --package typescript@5.9.3 -- tsc --project internal/board/assets
	go test -tags browser -count=1 -timeout 20m -run Browser ./integration/board

# A type check of the plugins for OpenCode, against its published types. Needs npm.
check-plugins:
	npm install --prefix .cache/types --no-save --ignore-scripts --no-audit --no-fund \
		typescript@5.9.3 @types/node@22.20.8 @opencode-ai/plugin@1.19.3
	.cache/types/node_modules/.bin/tsc --project internal/host/opencode

lint:
	golangci-lint run ./...
	shellcheck .ci/run demo/demo.sh demo/testdata/agent.sh docs/example/agent.sh scripts/*.sh integration/testdata/release.sh integration/compat/scenario/*.sh

generate:
	go tool sqlc generate

check-generated:
	go tool sqlc diff

# The GitHub job in the manual, as it is written there. Needs actionlint, which also runs shellcheck on its commands.
check-workflow:
	sed -n '/^name: Specs$$/,/^```$$/p' docs/teams.md | sed '$$d' | actionlint -stdin-filename specs.yml -

# This build beside each commit in integration/testdata/releases.txt. Needs a clone with full history.
check-compat: build
	go run ./integration/compat
