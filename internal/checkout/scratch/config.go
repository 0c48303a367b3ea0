package scratch

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// quiet turns off background work, and all that lets git overlook a file.
const quiet = `core.fsmonitor=false core.sparseCheckout=false core.ignoreStat=false core.splitIndex=false
	core.untrackedCache=false core.trustCtime=true core.checkStat=default submodule.recurse=false
	rerere.enabled=false gc.auto=0 maintenance.auto=false`

// Undisturbed returns the arguments of a git command that runs no hook and leaves no process behind, whatever a
// command has made of the scratch checkout's config since Reset.
func Undisturbed(args ...string) []string {
	options := []string{"-c", "core.hooksPath=/dev/null"}
	for option := range strings.FieldsSeq(quiet) {
		options = append(options, "-c", option)
	}
	return append(options, args...)
}

// setting is one line of `git config --list`.
type setting struct{ key, value string }

// matches reports whether the key is one of the names, or lies in a section that is named with its dot.
func (s setting) matches(names string) bool {
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		return s.key == name || strings.HasSuffix(name, ".") && strings.HasPrefix(s.key, name)
	})
}

// converts reports whether the setting changes the bytes of checked-out files, or the form of the index.
func (s setting) converts() bool {
	return s.matches("filter. core.autocrlf core.eol core.attributesfile extensions.objectformat")
}

// staysHome reports whether the setting describes the user's own git folder, file system or hooks.
func (s setting) staysHome() bool {
	if s.matches("extensions.objectformat extensions.partialclone") {
		return false
	}
	return s.matches(`include. includeif. extensions. hook. core.repositoryformatversion core.bare core.worktree
		core.sharedrepository core.filemode core.symlinks core.ignorecase core.precomposeunicode index.sparse`)
}

// mayBePath reports whether the value can name a file, relative to the top of the checkout.
func (s setting) mayBePath() bool {
	isURL := s.matches("remote.") && strings.HasSuffix(s.key, ".url")
	return isURL || s.matches("core.attributesfile core.excludesfile user.signingkey")
}

// readSettings returns the user's settings that git would not find from the scratch checkout: the repository's, and
// all from the first conditional include on, since its condition is about the user's checkout.
func (c *Checkout) readSettings(ctx context.Context) ([]setting, error) {
	entries, err := c.home.Paths(ctx, "config", "--list", "--show-scope", "-z")
	if err != nil {
		return nil, err
	}
	var settings []setting
	needed := false
	for pair := range slices.Chunk(entries, 2) {
		scope := pair[0]
		key, value, hasValue := strings.Cut(pair[1], "\n")
		if !hasValue {
			value = "true"
		}
		entry := setting{key, value}
		needed = needed || scope == "local" || entry.matches("includeif.")
		// The scope "command" comes from the environment, which is passed on.
		if !needed && !entry.converts() || scope == "command" || entry.staysHome() {
			continue
		}
		if inHome := filepath.Join(c.source.Root, value); entry.mayBePath() && isRelative(value, inHome) {
			entry.value = inHome
		}
		settings = append(settings, entry)
	}
	return settings, nil
}

func isRelative(value, resolved string) bool {
	return value != "" && !filepath.IsAbs(value) && textfile.Exists(resolved)
}

// config returns the text of the scratch checkout's config: the user's settings, and then those that overrule them.
func (c *Checkout) config(users []setting) string {
	format := "0"
	lfsObjects := "lfs"
	for _, entry := range users {
		if entry.matches("extensions.") {
			format = "1"
		}
		if entry.key == "lfs.storage" {
			lfsObjects = entry.value
		}
	}
	if !filepath.IsAbs(lfsObjects) {
		lfsObjects = filepath.Join(c.source.CommonDir, lfsObjects)
	}
	ours := []setting{
		{"include.path", c.beside(probedFile)},
		{"core.repositoryformatversion", format},
		{"core.hooksPath", c.inGitDir("hooks")},
		// LFS reads the user's objects, and adds those of generated files, which the user's checkout will need.
		{"lfs.storage", lfsObjects},
	}
	for option := range strings.FieldsSeq(quiet) {
		key, value, _ := strings.Cut(option, "=")
		ours = append(ours, setting{key, value})
	}
	// Of a key that is there twice, `git config` would refuse to set the value, as husky asks it to.
	overruled := func(entry setting) bool {
		return slices.ContainsFunc(ours, func(our setting) bool { return strings.EqualFold(our.key, entry.key) })
	}
	var text strings.Builder
	for _, entry := range slices.Concat(slices.DeleteFunc(slices.Clone(users), overruled), ours) {
		text.WriteString(entry.format())
	}
	return text.String()
}

// format returns the setting as a config file has it.
func (s setting) format() string {
	dot := strings.LastIndex(s.key, ".")
	if dot < 0 {
		return "" // git lists a key outside any section, and never reads it
	}
	section, subsection, nested := strings.Cut(s.key[:dot], ".")
	if nested {
		section += " " + quote(subsection)
	}
	return fmt.Sprintf("[%s]\n\t%s = %s\n", section, s.key[dot+1:], quote(s.value))
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// quote writes text as git's config and its list of alternates read it.
func quote(text string) string { return `"` + quoteEscaper.Replace(text) + `"` }
