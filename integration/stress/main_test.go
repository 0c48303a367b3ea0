// Package stress tests the built program under kills, crowds, a full disk and oversized input, and against
// a model of the gates. By default each test runs a short, seeded slice. `make stress` runs them in full.
package stress

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	full = flag.Bool("full", false, "run each test in full")
	seed = flag.Uint64("seed", 1, "the seed of the random choices")
)

// size returns one of two values: for a short run, or for one with -full.
func size[T any](short, whole T) T {
	if *full {
		return whole
	}
	return short
}

// binaryVariable hands the built program to a test that runs itself again in a namespace.
const binaryVariable = "DOTCLAUDE_STRESS_BINARY"

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	if os.Getenv(binaryVariable) == "" {
		dir, err := os.MkdirTemp("", "stress")
		if err != nil {
			fmt.Println(err)
			return 1
		}
		defer os.RemoveAll(dir)
		build := exec.Command("go", "build", "-o", dir, "dotclaude/cmd/dotclaude")
		if output, err := build.CombinedOutput(); err != nil {
			fmt.Printf("%v\n%s", err, output)
			return 1
		}
		os.Setenv(binaryVariable, filepath.Join(dir, "dotclaude"))
	}
	return m.Run()
}

func random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(*seed, stream)) }
