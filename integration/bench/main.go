// Command bench times this build beside the newest release, and prints the figures of docs/performance.md.
//
// Run it with `make bench` or `make bench-peers`, which build bin/ first.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"dotclaude/integration/release"
)

// maxRounds keeps the claims of all rounds within the open changes of the large project.
const maxRounds = 100

func main() {
	log.SetFlags(0)
	peers := flag.Bool("peers", false, "compare with other tools, and not with the release")
	only := flag.String("only", "", "time only the rows whose names match this `regexp`, in any case")
	rounds := flag.Int("rounds", 12, "how often the two builds take turns")
	flag.Parse()
	pattern, err := regexp.Compile("(?i)" + *only)
	if err != nil {
		log.Fatalf("-only: %v", err)
	}
	if *rounds < 1 || *rounds > maxRounds {
		log.Fatalf("-rounds must be from 1 to %d", maxRounds)
	}
	if err := run(*peers, pattern, *rounds); err != nil {
		log.Fatal(err)
	}
}

func run(peers bool, only *regexp.Regexp, rounds int) error {
	root := must(os.Getwd())
	// The projects go under .cache/, since /tmp may not be a disk.
	cache := filepath.Join(root, ".cache")
	check(os.MkdirAll(cache, 0o777))
	scratch := must(os.MkdirTemp(cache, "bench"))
	defer os.RemoveAll(scratch)

	current := newSite(filepath.Join(scratch, "current"), release.Current(root))
	if peers {
		current.comparePeers()
		return nil
	}

	commits, err := release.Commits(root)
	if err != nil {
		return err
	}
	released, err := release.Make(root, commits[len(commits)-1])
	if err != nil {
		return err
	}
	b := &bench{
		current:  current,
		released: newSite(filepath.Join(scratch, "release"), released),
		only:     only,
		rounds:   rounds,
	}
	b.timeCommands()
	b.timeStatusWithCommits()
	b.timeWhy()
	b.timeWhyTargets()
	b.timeMerges()
	b.timeRunner()
	b.timeTeam()
	b.timeFirstBuilds()
	b.timeHistory()
	b.timeSkillList()
	b.timeGoBenchmarks()
	return b.printComparisons()
}

// check panics on an error. Unlike log.Fatal, that lets the scratch folder be removed.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
