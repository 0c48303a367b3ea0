// Package results gathers the result of one run of the tests, and keeps it for another run of the same code.
package results

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dotclaude/internal/proof"
	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

// Cache is a folder with the results that were used last.
type Cache struct{ Dir string }

// kept is how many results a repository keeps: those of a few packages in flight.
const kept = 48

// format changes when a stored result would be read in another way. The report has a version of its own.
const format = 1

// head is the first line of a stored result. The report follows it.
type head struct {
	Exit      int    `json:"exit"`
	Output    string `json:"output"`
	HasReport bool   `json:"has_report"`
}

// Key names a result by the values that decide it.
func Key(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %#v", format, values)))
}

// Get returns the result with the key. One that cannot be read is not there.
func (c Cache) Get(key string) (result proof.Result, found bool) {
	path := filepath.Join(c.Dir, key)
	data, err := os.ReadFile(path)
	if err != nil {
		return proof.Result{}, false
	}
	line, report, _ := bytes.Cut(data, []byte("\n"))
	var first head
	if json.Unmarshal(line, &first) != nil {
		return proof.Result{}, false
	}
	result = proof.Result{Exit: first.Exit, Output: first.Output, Reused: true}
	if first.HasReport {
		result.Report = &testreport.Report{}
		if result.Report.UnmarshalBinary(report) != nil {
			return proof.Result{}, false
		}
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // otherwise it is only pruned sooner
	return result, true
}

// Put replaces the result with the key. One that tells nothing of the code only removes the earlier one.
func (c Cache) Put(key string, result proof.Result) error {
	path := filepath.Join(c.Dir, key)
	if result.Fault != "" {
		return os.RemoveAll(path)
	}
	first := head{Exit: result.Exit, Output: result.Output, HasReport: result.Report != nil}
	data := []byte(jsonline.String(first) + "\n")
	if first.HasReport {
		report, err := result.Report.MarshalBinary()
		if err != nil {
			return err
		}
		data = append(data, report...)
	}
	if err := textfile.Replace(path, data); err != nil {
		return err
	}
	return c.prune()
}

func (c Cache) prune() error {
	entries, err := os.ReadDir(c.Dir)
	if err != nil || len(entries) <= kept {
		return err
	}
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(kept, len(files)):] {
		if err := os.RemoveAll(filepath.Join(c.Dir, file.Name())); err != nil {
			return err
		}
	}
	return nil
}
