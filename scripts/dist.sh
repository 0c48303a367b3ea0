#!/bin/sh
# Builds the release archives and their checksums into dist/.
# `make dist` calls it with the version and the flags of `go build`. PLATFORMS picks some of the archives.
set -eu
version=$1
shift
cd "$(dirname "$0")/.."
rm -rf dist

for platform in ${PLATFORMS:-linux_amd64 linux_arm64 darwin_amd64 darwin_arm64}; do
  name=dotclaude_${version}_$platform
  mkdir -p "dist/$name/completions"
  CGO_ENABLED=0 GOOS=${platform%_*} GOARCH=${platform#*_} go build "$@" -o "dist/$name/bin/" \
    ./cmd/dotclaude ./cmd/dotclaude-mcp
  for subtree in spec setup handoff; do
    ln -s dotclaude "dist/$name/bin/dotclaude-$subtree"
  done
  bin/dotclaude completion bash >"dist/$name/completions/dotclaude.bash"
  bin/dotclaude completion zsh >"dist/$name/completions/_dotclaude"
  bin/dotclaude completion fish >"dist/$name/completions/dotclaude.fish"
  cp -R LICENSE README.md docs "dist/$name"
  tar -C dist -czf "dist/$name.tar.gz" "$name"
  rm -r "dist/$name"
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum -- *.tar.gz; else shasum -a 256 -- *.tar.gz; fi | tee checksums.txt
