package testreport

import (
	"bufio"
	"errors"
	"fmt"
	"os"
)

// Source says where one run of the tests left its results.
type Source struct {
	// Root is the checkout in which the tests ran. It is taken out of paths and ids.
	Root string
	// Stdout is the path of a file with the command's standard output alone.
	Stdout string
	// Files are the paths of report files. If there are any, Stdout is not read.
	Files []string
}

// ErrNoReport means that the command gave nothing that looks like a report.
var ErrNoReport = errors.New("the command gave no test report")

// Read reads the results of one run. An error other than ErrNoReport names the file and what is wrong with it.
func Read(src Source) (*Report, error) {
	b := newBuilder()
	paths := src.Files
	if len(paths) == 0 {
		paths = []string{src.Stdout}
	}
	for _, path := range paths {
		if err := readFile(b, path); err != nil {
			return nil, fmt.Errorf("read the test report %s: %w", path, err)
		}
	}
	return b.report(), nil
}

func readFile(b *builder, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	events := goReader{results: b, packages: map[string]*goPackage{}}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 256<<20)
	for lines.Scan() {
		if _, err := events.line(lines.Text()); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	if !events.found {
		return ErrNoReport
	}
	return events.end()
}
