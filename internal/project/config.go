package project

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/phrase"
)

// ConfigLimit is the most bytes that config.yaml may have.
const ConfigLimit = textfile.MiB

// Config is .dotclaude/config.yaml.
type Config struct {
	// Prepare runs before each verify, and Generate in each merge.
	Prepare, Generate string
	VerifyTimeout     time.Duration
	Cache             Cache
	Shared            Shared
	Proof             Proof
	// Review is empty or IndependentReview.
	Review string
	Run    Run
	Team   Team
	// Text is the file as it was read.
	Text string
}

// ReadConfig reads a checkout's optional config.yaml, and returns each fault in it.
func ReadConfig(root string) (Config, []textfile.Fault, error) {
	config, _ := ParseConfig("")
	text, err := textfile.Read(filepath.Join(root, ConfigFile), ConfigLimit)
	if fault := textfile.AsFault(err); fault != nil {
		faults := []textfile.Fault{{File: ConfigFile, Line: fault.Line, Cause: fault.Cause}}
		return config, faults, nil //nolint:nilerr // it is reported as a fault
	}
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil, nil
	}
	if err != nil {
		return config, nil, err
	}
	config, faults := ParseConfig(text)
	return config, faults, nil
}

// ParseConfig reads the text of a config.yaml.
func ParseConfig(text string) (Config, []textfile.Fault) {
	config := Config{VerifyTimeout: 30 * time.Minute, Run: defaultRun(), Text: text}
	// Its commands are typed as those in front matter are, so the same reader serves.
	var reader configReader
	for _, field := range reader.fields(frontmatter.ParseBare(text), "key: value") {
		switch field.Key {
		case "prepare":
			config.Prepare = reader.topCommand(field)
		case "generate":
			config.Generate = reader.topCommand(field)
		case "verify_timeout":
			config.VerifyTimeout = reader.duration(field)
		case "cache":
			config.Cache = reader.cache(field)
		case "shared":
			config.Shared = reader.shared(field)
		case "proof":
			config.Proof = reader.proof(field)
		case "review":
			config.Review = reader.review(field)
		case "run":
			config.Run = reader.run(field)
		case "team":
			config.Team = reader.team(field)
		default:
			reader.fault(field.Line, "unknown key `%s`; the keys are %s", field.Key, phrase.List(configKeys()))
		}
	}
	if marker := slices.IndexFunc(strings.Split(text, "\n"), textfile.IsConflictMarker); marker >= 0 {
		reader.faults = nil // they follow from the conflict
		reader.fault(marker+1, "%s; resolve the conflict", textfile.ConflictCause)
	}
	return config, reader.faults
}

func configKeys() []string {
	return []string{"prepare", "generate", "verify_timeout", "cache", "shared", "proof", "review", "run", "team"}
}

// topCommand reads a command that may go on below its key, but not with another key of the file.
func (r *configReader) topCommand(field frontmatter.Field) string {
	for _, key := range field.SwallowedKeys() {
		if slices.Contains(configKeys(), key) {
			r.fault(field.Line, "`%s` is indented below `%s`; start it at the beginning of its line", key, field.Key)
			return ""
		}
	}
	return r.command(field)
}

// IsConfig reports whether a path in the checkout root is its config.yaml, in any case, or the file that this links to.
func IsConfig(root, path string) bool {
	config := filepath.Join(root, ConfigFile)
	return strings.EqualFold(path, ConfigFile) ||
		(textfile.Exists(config) && textfile.SamePlace(filepath.Join(root, path), config))
}
