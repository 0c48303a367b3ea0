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
			config.Prepare = reader.command(field)
		case "generate":
			config.Generate = reader.command(field)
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
			const keys = "prepare, generate, verify_timeout, cache, shared, proof, review, run and team"
			reader.fault(field.Line, "unknown key `%s`; the keys are %s", field.Key, keys)
		}
	}
	if marker := slices.IndexFunc(strings.Split(text, "\n"), textfile.IsConflictMarker); marker >= 0 {
		reader.faults = nil // they follow from the conflict
		reader.fault(marker+1, "%s; resolve the conflict", textfile.ConflictCause)
	}
	return config, reader.faults
}

// IsConfig reports whether a path in the checkout root is its config.yaml, in any case, or the file that this links to.
func IsConfig(root, path string) bool {
	config := filepath.Join(root, ConfigFile)
	return strings.EqualFold(path, ConfigFile) ||
		(textfile.Exists(config) && textfile.SamePlace(filepath.Join(root, path), config))
}
