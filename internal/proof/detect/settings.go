package detect

import (
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
)

// setting is one top-level key of config.yaml, with all its lines.
type setting struct{ key, text string }

// settingsOf writes the keys that have a value.
func settingsOf(config project.Config) []setting {
	var shared string
	for _, path := range config.Shared {
		shared += strings.TrimRight("  "+frontmatter.Quote(path.Path)+": "+frontmatter.Quote(path.Rebuild), " ") + "\n"
	}
	settings := []setting{
		{"prepare", commandEntry("", "prepare", config.Prepare)},
		{"cache", section("cache", listEntry("keys", config.Cache.Keys)+listEntry("paths", config.Cache.Paths))},
		{"shared", section("shared", shared)},
		{"proof", section("proof", proofEntries(config.Proof))},
	}
	return lists.Filter(settings, func(s setting) bool { return s.text != "" })
}

func proofEntries(proof project.Proof) string {
	return commandEntry("  ", "tests", proof.Tests) + listEntry("reports", proof.Reports)
}

func section(key, entries string) string {
	if entries == "" {
		return ""
	}
	return key + ":\n" + entries
}

// commandEntry writes a command without escapes, so that it can be pasted into a shell.
func commandEntry(indent, key, command string) string {
	switch {
	case command == "":
		return ""
	case frontmatter.Quote(command) == command:
		return indent + key + ": " + command + "\n"
	}
	inner := indent + "  "
	return indent + key + ": |\n" + inner + strings.ReplaceAll(command, "\n", "\n"+inner) + "\n"
}

func listEntry(key string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	quoted := lists.Map(items, func(item string) string {
		if strings.ContainsAny(item, ",[]{}*") {
			return strconv.Quote(item)
		}
		return frontmatter.Quote(item)
	})
	return "  " + key + ": [" + strings.Join(quoted, ", ") + "]\n"
}

func textOf(settings []setting) string {
	return strings.Join(lists.Map(settings, func(s setting) string { return s.text }), "")
}

func keysOf(settings []setting) []string {
	return lists.Map(settings, func(s setting) string { return s.key })
}

// extend returns the config with the settings added at its end. ok is false if either would not be read as before,
// as in a file that is one mapping in braces.
func extend(config project.Config, added []setting) (extended project.Config, ok bool) {
	text := config.Text
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	extended, faults := project.ParseConfig(text + textOf(added))
	alone, _ := project.ParseConfig(textOf(added))
	want := config
	want.Text = extended.Text
	for _, key := range keysOf(added) {
		switch key {
		case "prepare":
			want.Prepare = alone.Prepare
		case "cache":
			want.Cache = alone.Cache
		case "shared":
			want.Shared = alone.Shared
		case "proof":
			want.Proof = alone.Proof
		}
	}
	return extended, len(faults) == 0 && reflect.DeepEqual(extended, want)
}

// completeProof returns the config with the entries first in its `proof`, in place of any that has no value.
// ok is false if anything else would not be read as before, as in a `proof` in braces.
func completeProof(config project.Config, added project.Proof) (completed project.Config, ok bool) {
	field := frontmatter.ParseBare(config.Text).Field("proof")
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(config.Text, "\n") + "\n"))
	indent := "  "
	for _, entry := range field.Entries().Fields {
		if entry.Line == field.Line {
			return config, false
		}
		line := lines[entry.Line-1]
		indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if entry.Key == "tests" || (entry.Key == "reports" && len(added.Reports) > 0) {
			lines[entry.Line-1] = ""
			if _, comment, found := strings.Cut(line, "#"); found {
				lines[entry.Line-1] = indent + "#" + comment
			}
		}
	}
	for line := range strings.Lines(proofEntries(added)) {
		lines[field.Line-1] += indent + strings.TrimPrefix(line, "  ")
	}
	completed, faults := project.ParseConfig(strings.Join(lines, ""))
	want := config
	want.Text = completed.Text
	want.Proof.Tests = added.Tests
	want.Proof.Reports = append(want.Proof.Reports, added.Reports...)
	return completed, len(faults) == 0 && reflect.DeepEqual(completed, want)
}

// hasKey reports whether the file has the key, if only without a value.
func hasKey(config project.Config, key string) bool {
	return slices.ContainsFunc(frontmatter.ParseBare(config.Text).Fields,
		func(field frontmatter.Field) bool { return field.Key == key })
}

// write replaces the text of config.yaml, and keeps its encoding and line ends.
func write(root, old, text string) error {
	path := filepath.Join(root, project.ConfigFile)
	file, err := textfile.ReadBytes(path, textfile.MiB)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	current, err := textfile.Decode(path, file)
	if err != nil {
		return err
	}
	if current != old {
		return errors.New(project.ConfigFile + " was edited while the tests ran, and is left so; run the command again")
	}
	return textfile.Replace(path, textfile.Rewrite(file, text))
}
