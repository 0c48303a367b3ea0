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

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/plugin"
)

// inventory lists the files that an install wrote, so that the next one deletes those and no others.
const inventory = ".installed"

// writePlugin makes dir a plugin folder, with a copy of the running program in its bin/.
// Each file is replaced in one step, so a running session goes on working.
func writePlugin(dir, version string) error {
	files, err := plugin.Files()
	if err != nil {
		return err
	}
	manifest, err := sjson.Set(files[plugin.Manifest], "version", version)
	if err != nil {
		return err
	}
	files[plugin.Manifest] = manifest
	executable, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	binary, err := os.ReadFile(executable)
	if err != nil {
		return fmt.Errorf("read this program: %w", err)
	}
	files["bin/dotclaude"] = string(binary)
	return writeFiles(dir, files)
}

// removeFiles deletes what writeFiles wrote, and the folder if nothing else is in it.
func removeFiles(dir string) error {
	old, err := installedFiles(dir)
	if err != nil {
		return err
	}
	return prune(dir, append(old, inventory))
}

// writeFiles writes the files into dir, and deletes those of an earlier install that are not among them.
func writeFiles(dir string, files map[string]string) error {
	old, err := installedFiles(dir)
	if err != nil {
		return err
	}
	var stale []string
	for _, name := range old {
		if _, kept := files[name]; !kept {
			stale = append(stale, name)
		}
	}
	if err := prune(dir, stale); err != nil {
		return err
	}
	// The inventory goes first, so that an install that is cut short can be run again.
	names := slices.Sorted(maps.Keys(files))
	list := strings.Join(names, "\n") + "\n"
	if err := textfile.Replace(filepath.Join(dir, inventory), []byte(list)); err != nil {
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

// installedFiles returns the files of an earlier install. It refuses a folder that has files but no inventory.
func installedFiles(dir string) ([]string, error) {
	list, err := os.ReadFile(filepath.Join(dir, inventory))
	if err == nil {
		return lists.Filter(strings.Split(string(list), "\n"), filepath.IsLocal), nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(entries) > 0 {
		const fix = "name a new or empty folder"
		return nil, fmt.Errorf("%s holds files that `dotclaude install` did not write; %s", dir, fix)
	}
	return nil, nil
}

// prune deletes the files, and each folder up to dir that this leaves empty.
func prune(dir string, names []string) error {
	for _, name := range names {
		err := os.Remove(filepath.Join(dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for name != "." {
			name = path.Dir(name)
			_ = os.Remove(filepath.Join(dir, name)) // fails unless the folder is empty
		}
	}
	return nil
}
