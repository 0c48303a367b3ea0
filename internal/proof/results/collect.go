package results

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"dotclaude/internal/proof"
	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/shell"
)

// Collector gives one run of the tests the places for its report, and reads that afterwards.
type Collector struct {
	// Stdout takes the command's standard output, and Reports is the empty folder for $DOTCLAUDE_REPORTS.
	Stdout  *os.File
	Reports string

	temp, checkout string
	patterns       []string
	// leftovers are the files that matched a pattern before the run.
	leftovers []string
	// began is by the file system's clock, which is coarser than the process's.
	began time.Time
}

// NewCollector is called right before the run. checkout is the scratch checkout, from which it removes each file that
// matches one of the patterns of `proof.reports`: the run did not write those.
func NewCollector(checkout string, patterns []string) (_ *Collector, err error) {
	c := &Collector{checkout: checkout, patterns: patterns}
	c.leftovers, err = matches(checkout, patterns)
	if err != nil {
		return nil, err
	}
	for _, file := range c.leftovers {
		if err := os.Remove(file); err != nil {
			return nil, err
		}
	}
	c.temp, err = os.MkdirTemp("", "dotclaude-tests-")
	if err != nil {
		return nil, err
	}
	if err := c.makePlaces(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Collector) makePlaces() (err error) {
	c.Reports = filepath.Join(c.temp, "reports")
	if err := os.Mkdir(c.Reports, 0o777); err != nil {
		return err
	}
	c.Stdout, err = os.Create(filepath.Join(c.temp, "stdout"))
	if err != nil {
		return err
	}
	info, err := c.Stdout.Stat()
	if err != nil {
		return err
	}
	c.began = info.ModTime()
	return nil
}

// Close removes the places.
func (c *Collector) Close() {
	_ = c.Stdout.Close()
	_ = os.RemoveAll(c.temp) // it lies in the temporary folder
}

// Collect returns the result of the run that has ended.
func (c *Collector) Collect(ended shell.Result) proof.Result {
	result := proof.Result{Exit: ended.Exit, Output: ended.Output}
	files, err := c.reportFiles(ended.Exit)
	if err == nil {
		result.Report, err = testreport.Read(testreport.Source{Root: c.checkout, Stdout: c.Stdout.Name(), Files: files})
	}
	if err != nil && !errors.Is(err, testreport.ErrNoReport) {
		result.Fault = c.shorten(err.Error())
	}
	if err != nil || len(files) > 0 {
		result.Output = c.endOfStdout() + result.Output
	}
	if err != nil {
		result.Report = nil
	}
	return result
}

func (c *Collector) reportFiles(exit int) ([]string, error) {
	written, err := matches(c.Reports, []string{"**"})
	if err != nil {
		return nil, err
	}
	// Some runners put attachments and summaries beside their XML.
	if slices.ContainsFunc(written, isXML) {
		written = slices.DeleteFunc(written, func(file string) bool {
			return !isXML(file) && filepath.Ext(file) != testreport.StdoutExtension
		})
	}
	chosen, err := matches(c.checkout, c.patterns)
	if err != nil {
		return nil, err
	}
	files := slices.Concat(written, chosen)
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			return nil, err
		}
		// The checkout may be on a file system that keeps only whole seconds.
		if info.ModTime().Before(c.began.Truncate(time.Second)) {
			return nil, fmt.Errorf("the report %s is stale: it is older than the run", file)
		}
	}
	switch {
	case len(files) > 0 || exit != 0 || len(c.patterns) == 0:
		return files, nil
	case len(c.leftovers) > 0:
		return nil, fmt.Errorf("the report %s is stale: it was there before the run, which wrote none", c.leftovers[0])
	}
	return nil, fmt.Errorf("the run wrote no report that matches %s", strings.Join(c.patterns, ", "))
}

func isXML(file string) bool { return strings.EqualFold(filepath.Ext(file), ".xml") }

// matches returns the files in a folder that match one of the patterns.
func matches(dir string, patterns []string) ([]string, error) {
	var files []string
	for _, pattern := range patterns {
		names, err := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			return nil, fmt.Errorf("look for the reports %s: %w", pattern, err)
		}
		for _, name := range names {
			files = append(files, filepath.Join(dir, name))
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// shorten names files as the user knows them, since the message goes into the journal and the folders are gone soon.
func (c *Collector) shorten(message string) string {
	return strings.NewReplacer(
		c.Reports, "$DOTCLAUDE_REPORTS", c.Stdout.Name(), "stdout", c.checkout+"/", "").Replace(message)
}

func (c *Collector) endOfStdout() string {
	size, _ := c.Stdout.Seek(0, io.SeekEnd) // without it there is only less to show
	end, _ := io.ReadAll(io.NewSectionReader(c.Stdout, max(0, size-shell.OutputLimit/2), shell.OutputLimit/2))
	return shell.AsText(end)
}
