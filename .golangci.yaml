version: "2"
run:
  timeout: 20m
  allow-parallel-runners: true
  build-tags: [host, browser, npm, runners]
linters:
  default: standard
  enable:
    [depguard, errorlint, gochecknoinits, lll, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    # The layers of docs/architecture.md. Each rule names what its folders may not import.
    depguard:
      rules:
        queries:
          files: ["!**/store/**"]
          deny:
            - { pkg: dotclaude/store/db, desc: "only store runs the generated queries" }
        front-ends:
          files: ["**/internal/**", "**/store/**", "!**/internal/cli/**", "!**/internal/board/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/cli, desc: "nothing builds on a front end" }
            - { pkg: dotclaude/internal/board, desc: "nothing builds on a front end" }
        mcp:
          files: ["!**/internal/mcp/**", "!**/cmd/dotclaude-mcp/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/mcp, desc: "only dotclaude-mcp links the server, which would slow every hook" }
            - { pkg: github.com/modelcontextprotocol, desc: "only dotclaude-mcp links the MCP library" }
        agent:
          files: ["**/internal/agent/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/host, desc: "agent/ is true on any host" }
        runner:
          files: ["**/internal/runner/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/host/claude, desc: "the runner knows hosts only through host/hosts" }
            - { pkg: dotclaude/internal/host/codex, desc: "the runner knows hosts only through host/hosts" }
            - { pkg: dotclaude/internal/host/copilot, desc: "the runner knows hosts only through host/hosts" }
            - { pkg: dotclaude/internal/host/gemini, desc: "the runner knows hosts only through host/hosts" }
            - { pkg: dotclaude/internal/host/opencode, desc: "the runner knows hosts only through host/hosts" }
        kits:
          files: ["**/internal/cli/**", "**/internal/doctor/**", "**/internal/host/kit/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/host/codex, desc: "other hosts are known only through host/hosts" }
            - { pkg: dotclaude/internal/host/copilot, desc: "other hosts are known only through host/hosts" }
            - { pkg: dotclaude/internal/host/gemini, desc: "other hosts are known only through host/hosts" }
            - { pkg: dotclaude/internal/host/opencode, desc: "other hosts are known only through host/hosts" }
        workflow:
          files: ["**/internal/flow/**", "**/internal/view/**", "**/internal/checkout/**", "**/internal/spec/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/host, desc: "the workflow knows no host" }
        reads:
          files: ["**/internal/view/**", "**/internal/checkout/**", "**/internal/spec/**", "**/internal/board/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/flow, desc: "a read makes no move" }
        below-view:
          files: ["**/internal/checkout/**", "**/internal/spec/**", "**/internal/project/**", "**/store/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/view, desc: "view/ builds on these" }
            - { pkg: dotclaude/internal/agent, desc: "agent/ builds on these" }
        proof:
          files: ["**/internal/proof/*.go", "!$test"]
          deny:
            - { pkg: dotclaude/internal/sys/git, desc: "the judge compares results, and runs nothing" }
            - { pkg: dotclaude/internal/sys/shell, desc: "the judge compares results, and runs nothing" }
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - { pkg: dotclaude/internal/sys/git, desc: "a gate runs no subprocess" }
            - { pkg: dotclaude/internal/sys/shell, desc: "a gate runs no subprocess" }
            - { pkg: os/exec, desc: "a gate runs no subprocess" }
        plumbing:
          files: ["**/internal/sys/**", "**/internal/text/**"]
          deny:
            - { pkg: dotclaude/store, desc: "sys/ and text/ know nothing of the workflow" }
            - { pkg: dotclaude/internal/spec, desc: "sys/ and text/ know nothing of the workflow" }
            - { pkg: dotclaude/internal/project, desc: "sys/ and text/ know nothing of the workflow" }
  exclusions:
    # Closing a file that was only read, and printing to a terminal, have no useful failure.
    presets: [std-error-handling]
    rules:
      # The protocol has deprecated roots, and hosts still name their folders with them.
      - { path: mcp/, linters: [staticcheck], text: "the roots feature is deprecated" }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
