// Package install writes the embedded plugin to disk and registers it with Claude Code.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/sjson"

	"dotclaude/internal/sys/textfile"
	"dotclaude/plugin"
)

// inventory lists the files that an install wrote, so that the next one deletes those and no others.
const inventory = ".installed"

// Build is the program that goes into the plugin's bin/.
type Build struct{ Executable, Version string }

// WritePlugin makes dir a plugin folder. Each file is replaced in one step, so a running session goes on working.
func WritePlugin(dir string, build Build) error {
	files, err := plugin.Files()
	if err != nil {
		return err
	}
	if files[plugin.Manifest], err = sjson.Set(files[plugin.Manifest], "version", build.Version); err != nil {
		return err
	}
	binary, err := os.ReadFile(build.Executable)
	if err != nil {
		return fmt.Errorf("read this program: %w", err)
	}
	files["bin/dotclaude"] = string(binary)
	return mirror(dir, files)
}

// RemovePlugin deletes what WritePlugin wrote, and the folder if nothing else is in it.
func RemovePlugin(dir string) error {
	old, err := written(dir)
	if err != nil {
		return err
	}
	return prune(dir, append(old, inventory))
}

func mirror(dir string, files map[string]string) error {
	old, err := written(dir)
	if err != nil {
		return err
	}
	stale := slices.DeleteFunc(old, func(name string) bool { _, kept := files[name]; return kept })
	if err := prune(dir, stale); err != nil {
		return err
	}
	// The inventory goes first, so that an install that is cut short can be run again.
	names := slices.Sorted(maps.Keys(files))
	if err := textfile.Replace(filepath.Join(dir, inventory), []byte(strings.Join(names, "\n")+"\n")); err != nil {
		return err
	}
	for _, name := range names {
		target := filepath.Join(dir, name)
		if err := textfile.Replace(target, []byte(files[name])); err != nil {
			return err
		}
		if path.Dir(name) == "bin" {
			if err := os.Chmod(target, 0o755); err != nil {
				return err
			}
		}
	}
	return nil
}

// written returns the files of an earlier install. It refuses a folder that holds someone else's.
func written(dir string) ([]string, error) {
	list, err := os.ReadFile(filepath.Join(dir, inventory))
	if err == nil {
		return slices.DeleteFunc(strings.Split(string(list), "\n"), func(name string) bool { return !filepath.IsLocal(name) }), nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(entries) > 0 {
		return nil, fmt.Errorf("%s holds files that `dotclaude install` did not write; name a new or empty folder", dir)
	}
	return nil, nil
}

// prune deletes the files, and each folder up to dir that this leaves empty.
func prune(dir string, names []string) error {
	for _, name := range names {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for name != "." {
			name = path.Dir(name)
			_ = os.Remove(filepath.Join(dir, name)) // fails while the folder holds anything
		}
	}
	return nil
}
