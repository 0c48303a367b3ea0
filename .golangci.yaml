version: "2"
run:
  timeout: 20m
  allow-parallel-runners: true
  build-tags: [host, browser, npm, stress]
linters:
  default: standard
  enable: [errorlint, gochecknoinits, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  exclusions:
    # Closing a file that was only read, and printing to a terminal, have no useful failure.
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
