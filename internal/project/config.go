package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
)

// Config is .dotclaude/config.yaml.
type Config struct {
	// Prepare runs before each verify, and Generate in each merge.
	Prepare, Generate string
	VerifyTimeout     time.Duration
	Cache             Cache
}

// ReadConfig reads a checkout's optional config.yaml, and returns each fault in it.
func ReadConfig(root string) (Config, []textfile.Fault, error) {
	config := Config{VerifyTimeout: 30 * time.Minute}
	text, err := textfile.Read(filepath.Join(root, ConfigFile), textfile.MiB)
	if fault := textfile.AsFault(err); fault != nil {
		return config, []textfile.Fault{{File: ConfigFile, Line: fault.Line, Cause: fault.Cause}}, nil //nolint:nilerr // it is reported as a fault
	}
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil, nil
	}
	if err != nil {
		return config, nil, err
	}

	// Its commands are typed as those in front matter are, so the same reader serves.
	document := frontmatter.ParseBare(text)
	var faults []textfile.Fault
	fault := func(line int, format string, args ...any) {
		faults = append(faults, textfile.Fault{File: ConfigFile, Line: line, Cause: fmt.Sprintf(format, args...)})
	}
	for _, line := range document.Stray {
		fault(line, "not a `key: value` line")
	}
	for _, field := range document.Fields {
		switch {
		case document.Field(field.Key).Line != field.Line:
			fault(field.Line, "`%s` is set twice", field.Key)
		case field.IsBlockList():
			fault(field.Line, "`%s` takes one value, not a list; join commands with &&", field.Key)
		case field.Key == "prepare":
			config.Prepare = field.Command()
		case field.Key == "generate":
			config.Generate = field.Command()
		case field.Key == "verify_timeout":
			if config.VerifyTimeout, err = time.ParseDuration(field.Text()); err != nil || config.VerifyTimeout <= 0 {
				fault(field.Line, "`verify_timeout` is %q; write a duration with its unit, such as 90s or 45m", field.Text())
			}
		default:
			fault(field.Line, "unknown key `%s`; the keys are prepare, generate and verify_timeout", field.Key)
		}
	}
	return config, faults, nil
}
