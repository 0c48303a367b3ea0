package checkout

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
)

// saysMissing matches what shells and the usual runtimes print when they cannot find something.
const saysMissing = `(?i)not found|no such file|no module named|enoent|` +
	`(cannot|can't|could not|failed to) (find|open|load|resolve)`

// installedAt lists the patterns of the paths at which package managers put a tool or a library of that name.
func installedAt(name string) []string {
	return []string{
		"node_modules/" + name, "node_modules/" + name + ".js", "node_modules/.bin/" + name,
		"*/node_modules/" + name, "*/node_modules/.bin/" + name,
		"*env/bin/" + name, "*env/lib/*/site-packages/" + name, "*env/lib/*/site-packages/" + name + ".py",
		"vendor/" + name, "vendor/bin/" + name,
	}
}

// missingDependency returns a path that the failed command asked for, which the main checkout has outside git and
// this checkout lacks. It is empty if there is none.
func (c *commands) missingDependency(ctx context.Context) string {
	if c.dir == c.Home.Dir || c.culprit == "" || c.culprit == prepareCommand {
		return ""
	}
	for _, name := range c.namesAskedFor() {
		for _, pattern := range append(installedAt(name), name) {
			found, _ := fs.Glob(os.DirFS(c.Home.Dir), pattern) // a name has no character that a pattern minds
			if len(found) > 0 && c.lacks(found[0]) && c.isInstalled(ctx, found[0]) {
				return found[0]
			}
		}
	}
	return ""
}

// namesAskedFor returns the words of the lines in which the failed command says that something is missing, or its own
// if it printed nothing.
func (c *commands) namesAskedFor() []string {
	const most = 100
	text := c.evidence.Run.Command
	if output := strings.TrimSpace(c.evidence.Output.Text); output != "" {
		text = strings.Join(lists.Filter(strings.Split(output, "\n"), regexp.MustCompile(saysMissing).MatchString), " ")
	}
	text = strings.ReplaceAll(text, c.dir+"/", "")
	var names []string
	for word := range strings.FieldsFuncSeq(text, endsName) {
		if name := path.Clean(word); name != "." && fs.ValidPath(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names[:min(len(names), most)]
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("./_-@+", r)
}

// lacks reports whether the checkout's set-up left the path out. Where prepare has made the folder that would have it,
// the work's own list of dependencies did.
func (c *commands) lacks(file string) bool {
	if c.config.Prepare != "" {
		file = installFolder(file)
	}
	return !textfile.Exists(filepath.Join(c.dir, file))
}

// installFolder returns the part of a path up to a package manager's folder, or else all of it.
func installFolder(file string) string {
	parts := strings.Split(file, "/")
	if at := slices.IndexFunc(parts, isInstallFolder); at >= 0 {
		parts = parts[:at+1]
	}
	return path.Join(parts...)
}

func isInstallFolder(name string) bool {
	return slices.Contains([]string{"node_modules", "vendor", "venv", ".venv"}, name)
}

// isInstalled reports whether the main checkout's path is no source: git ignores it, or a package manager keeps it.
func (c *commands) isInstalled(ctx context.Context, file string) bool {
	tracked, err := c.Home.Paths(ctx, "ls-files", "-z", "--", file)
	if err != nil || len(tracked) > 0 {
		return false
	}
	if slices.ContainsFunc(strings.Split(file, "/"), isInstallFolder) {
		return true
	}
	unignored, err := c.Home.Paths(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--", file)
	return err == nil && len(unignored) == 0
}
