package detect

import (
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
)

// nextestReport has nextest write JUnit XML, which no flag does. The project's own settings still apply.
const nextestReport = `printf '[profile.dotclaude.junit]\npath = "%s"\n' `

func findCargo(tree folder) []Suite { return lists.Map(outermost(tree.with("Cargo.toml")), cargoSuite) }

func cargoSuite(top folder) Suite {
	isTest := func(file string) bool { return isNamed(file, "*.rs") && strings.Contains(top.text(file), "test]") }
	suite := Suite{
		Runner: "nextest", Dir: top.dir, needs: "Cargo and cargo-nextest",
		hasTests: slices.ContainsFunc(top.files, isTest),
	}
	// A target folder that other checkouts use too would pass their builds off as this one's: Cargo goes by file times.
	// nextest exits with 101 after a compile error.
	suite.command = "mkdir -p target && " + nextestReport + reportFile(suite.Runner, top.dir, ".xml") +
		` >target/dotclaude.toml &&
CARGO_TARGET_DIR="$PWD/target" INSTA_UPDATE=no cargo nextest run --workspace --no-fail-fast --no-tests=pass \
  --tool-config-file "dotclaude:$PWD/target/dotclaude.toml" --profile dotclaude
status=$?
[ $status != 101 ] || ` + sayNothingBuilt(suite) + "\nexit $status"
	install := &suite.setup
	for _, crate := range top.with("Cargo.toml") {
		install.manifests = append(install.manifests, crate.path("Cargo.toml"))
	}
	install.share(top, "", install.manifests...)
	install.prepare = inDir(top.dir, "cargo fetch")
	if top.has("Cargo.lock") {
		install.prepare = inDir(top.dir, "cargo fetch --locked")
		install.manifests = append(install.manifests, top.path("Cargo.lock"))
	}
	install.share(top, "cargo update --workspace", top.path("Cargo.lock"))
	install.cache.Keys = install.manifests
	install.cache.Paths = top.paths("target")
	return suite
}
