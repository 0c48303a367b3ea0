package detect

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
)

// folder is one folder of the project, with the files below it that git has or would add. An ignored file is not among
// them, since the scratch checkout never gets it.
type folder struct {
	// root is the checkout, and dir the path from there, or ".".
	root, dir string
	// files are relative to dir, and sorted.
	files []string
}

func readTree(ctx context.Context, checkout git.Git) (folder, error) {
	files, err := checkout.Paths(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	files = lists.Filter(files, func(file string) bool { return !isBelow(file, installed) })
	slices.Sort(files)
	return folder{root: checkout.Dir, dir: ".", files: slices.Compact(files)}, err
}

// installed names the folders of other people's code, which a new project may not ignore yet.
var installed = []string{"node_modules", ".venv", "venv", "site-packages"}

// aside names the folders whose manifests are not the project's own.
var aside = []string{
	"testdata", "fixtures", "__fixtures__", "test", "tests", "example", "examples", "samples", "templates", "docs",
	"vendor", "third_party",
}

// isBelow reports whether any folder above the file has one of the names.
func isBelow(file string, names []string) bool {
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

// sub returns a folder below this one.
func (f folder) sub(dir string) folder {
	if dir == "." {
		return f
	}
	below := folder{root: f.root, dir: f.path(dir)}
	first, _ := slices.BinarySearch(f.files, dir+"/")
	for _, file := range f.files[first:] {
		rest, inside := strings.CutPrefix(file, dir+"/")
		if !inside {
			break
		}
		below.files = append(below.files, rest)
	}
	return below
}

// path returns a name as config.yaml has it: from the root.
func (f folder) path(name string) string { return path.Join(f.dir, name) }

func (f folder) paths(names ...string) []string { return lists.Map(names, f.path) }

func (f folder) has(name string) bool {
	_, found := slices.BinarySearch(f.files, name)
	return found && f.onDisk(name)
}

// onDisk also finds what git ignores.
func (f folder) onDisk(name string) bool {
	_, err := os.Stat(filepath.Join(f.root, f.dir, name))
	return err == nil
}

// existing returns the paths of those of the files that are there.
func (f folder) existing(names ...string) []string { return f.paths(lists.Filter(names, f.has)...) }

// hasNamed reports whether the name of a file at any depth matches one of the patterns.
func (f folder) hasNamed(patterns ...string) bool {
	return slices.ContainsFunc(f.files, func(file string) bool { return isNamed(file, patterns...) })
}

func isNamed(file string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(file)) // the patterns are constants
		return matches
	})
}

// text returns a file's text. One that cannot be read says nothing, and the trial shows whether that matters.
func (f folder) text(name string) string {
	if !f.has(name) {
		return ""
	}
	text, _ := textfile.Read(filepath.Join(f.root, f.dir, name), 16*textfile.MiB)
	return text
}

// with returns the folders that have one of the manifests, each before those below it.
func (f folder) with(manifests ...string) []folder {
	var dirs []string
	for _, file := range f.files {
		isHidden := strings.HasPrefix(file, ".") || strings.Contains(file, "/.")
		if slices.Contains(manifests, path.Base(file)) && !isHidden && !isBelow(file, aside) && f.has(file) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	if root := slices.Index(dirs, "."); root > 0 {
		dirs = slices.Insert(slices.Delete(dirs, root, root+1), 0, ".")
	}
	return lists.Map(dirs, f.sub)
}

// contains reports whether the other folder is this one, or lies in it.
func (f folder) contains(other folder) bool {
	return f.dir == "." || textfile.IsWithin(other.dir, f.dir)
}

// relative returns the path of a folder that this one contains.
func (f folder) relative(other folder) string {
	if other.dir == f.dir {
		return "."
	}
	return strings.TrimPrefix(other.dir, f.dir+"/")
}

// outermost leaves out the folders that lie in an earlier one.
func outermost(folders []folder) []folder {
	var outer []folder
	for _, inner := range folders {
		if !slices.ContainsFunc(outer, func(f folder) bool { return f.contains(inner) }) {
			outer = append(outer, inner)
		}
	}
	return outer
}
