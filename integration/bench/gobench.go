package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

var (
	benchmarkFunc = regexp.MustCompile(`(?m)^func (Benchmark\w+)\(`)
	// benchmarkResult matches a name, without the count of processors, and its nanoseconds.
	benchmarkResult = regexp.MustCompile(`(?m)^(Benchmark\S+?)(?:-\d+)?\s+\d+\s+([\d.]+) ns/op`)
)

// timeGoBenchmarks runs the benchmarks of the hooks and of the board. Each build runs those of its own source.
func (b *bench) timeGoBenchmarks() {
	for _, pkg := range []string{"integration", "integration/board"} {
		names := b.wantedBenchmarks(pkg)
		if len(names) == 0 {
			continue
		}
		for _, s := range b.sites() {
			s.compileTests(pkg)
		}
		for _, name := range names {
			for round := range b.slowRounds() {
				for _, s := range b.turns(round) {
					b.runBenchmark(s, pkg, name)
				}
			}
		}
	}
}

// wantedBenchmarks returns the benchmarks of a package that -only selects. It reads the source, which is much
// quicker than `go test -list`.
func (b *bench) wantedBenchmarks(pkg string) []string {
	var names []string
	for _, file := range must(filepath.Glob(filepath.Join(b.current.build.Source, pkg, "*_test.go"))) {
		source := string(must(os.ReadFile(file)))
		for _, match := range benchmarkFunc.FindAllStringSubmatch(source, -1) {
			if b.wants(match[1]) {
				names = append(names, match[1])
			}
		}
	}
	return names
}

func (s *site) testBinary(pkg string) string { return s.path(filepath.Base(pkg) + ".test") }

func (s *site) compileTests(pkg string) {
	cmd := exec.Command("go", "test", "-c", "-o", s.testBinary(pkg), "./"+pkg)
	cmd.Dir = s.build.Source
	output(cmd)
}

// runBenchmark runs one benchmark once, and adds a time to its row, or to that of each of its sub-benchmarks.
func (b *bench) runBenchmark(s *site, pkg, name string) {
	cmd := exec.Command(s.testBinary(pkg), "-test.run=^$", "-test.bench=^"+name+"$")
	cmd.Dir = filepath.Join(s.build.Source, pkg)
	cmd.Env = s.env
	for _, match := range benchmarkResult.FindAllStringSubmatch(output(cmd), -1) {
		nanoseconds := must(strconv.ParseFloat(match[2], 64))
		b.comparison("`"+match[1]+"`").add(s, samples{nanoseconds / 1e6})
	}
}
