package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"dotclaude/internal/sys/textfile"
)

// The cache is a fixed number of files. A question's hash picks one, and a new answer replaces what was there, so
// nothing has to be tidied. Each file is a checksum of the question and the answer, and then the answer. So one that
// is cut off, corrupt or about another question counts as absent.
const (
	cacheFiles      = 1000
	maxCachedAnswer = 64 << 10
)

// Advisory returns a Git that spares processes: it keeps what git said of commits in the repository's git folder, and
// reads the index itself. Anyone can write to those files, so a gate must not use it. It serves one read:
// it does not see a checkout move, or history be replaced, after it has first looked.
func (g Git) Advisory(repository Checkout, cacheDir string) Git {
	history := sync.OnceValue(func() string { return historyStamp(repository.CommonDir) })
	g.cache = &cache{dir: cacheDir, history: history, checkouts: map[string]Checkout{repository.Root: repository}}
	return g
}

// At returns the same Git in another checkout of the repository.
func (g Git) At(dir string) Git {
	g.Dir = dir
	return g
}

type cache struct {
	dir string
	// history is a part of each question.
	history func() string

	mutex sync.Mutex
	// checkouts has those that were located, by the folder that was asked for.
	checkouts map[string]Checkout
}

// Checkout locates the working tree that contains Dir.
func (g Git) Checkout() (Checkout, error) {
	if g.cache == nil {
		return Locate(g.Dir)
	}
	g.cache.mutex.Lock()
	defer g.cache.mutex.Unlock()
	if checkout, found := g.cache.checkouts[g.Dir]; found {
		return checkout, nil
	}
	checkout, err := Locate(g.Dir)
	if err == nil {
		g.cache.checkouts[g.Dir] = checkout
	}
	return checkout, err
}

// historyStamp changes with the files that can give a commit other parents or another tree: those of a shallow clone,
// of grafts and of `git replace`.
func historyStamp(commonDir string) string {
	var stamp strings.Builder
	for _, name := range []string{"shallow", "info/grafts", "refs/replace", "packed-refs", "reftable/tables.list"} {
		if info, err := os.Stat(filepath.Join(commonDir, name)); err == nil {
			fmt.Fprintln(&stamp, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}

// cachedOutput is Output for a command whose answer follows from the commit ids in its arguments alone.
func (g Git) cachedOutput(ctx context.Context, args ...string) (string, error) {
	if g.cache == nil {
		return g.Output(ctx, "", args...)
	}
	question := sha256.Sum256([]byte(g.cache.history() + strings.Join(args, "\x00")))
	file := filepath.Join(g.cache.dir, strconv.Itoa(int(binary.BigEndian.Uint32(question[:])%cacheFiles)))
	kept, _ := textfile.ReadFile(file) // git is then asked
	if len(kept) >= sha256.Size && bytes.Equal(kept, cacheEntry(question[:], kept[sha256.Size:])) {
		return string(kept[sha256.Size:]), nil
	}
	answer, err := g.Output(ctx, "", args...)
	if err == nil && len(answer) <= maxCachedAnswer {
		// Where the folder cannot be written, git is asked each time.
		_ = os.Mkdir(g.cache.dir, 0o777)
		_ = os.WriteFile(file, cacheEntry(question[:], []byte(answer)), 0o666)
	}
	return answer, err
}

func cacheEntry(question, answer []byte) []byte {
	sum := sha256.Sum256(slices.Concat(question, answer))
	return slices.Concat(sum[:], answer)
}

// diff runs `git diff` with a format that has -z, and returns its entries.
func (g Git) diff(ctx context.Context, format string, args []string) ([]string, error) {
	command := slices.Concat([]string{"diff"}, strings.Fields(format), diffOptions, args, []string{"--"})
	if !namesTwoIDs(args) {
		return g.Paths(ctx, command...)
	}
	out, err := g.cachedOutput(ctx, command...)
	return splitEntries(out), err
}

// namesTwoIDs reports whether the arguments are `A B` or `A...B`, with whole ids.
func namesTwoIDs(args []string) bool {
	if len(args) == 1 {
		args = strings.Split(args[0], "...")
	}
	return len(args) == 2 && isFullID(args[0]) && isFullID(args[1])
}
