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
}

// ReadConfig reads a checkout's optional config.yaml, and returns each fault in it.
func ReadConfig(root string) (Config, []textfile.Fault, error) {
	config := Config{VerifyTimeout: 30 * time.Minute}
	text, err := textfile.Read(filepath.Join(root, ConfigFile), textfile.MiB)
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
	faults := config.parse(text)
	return config, faults, nil
}

// parse sets each key that the text has, and returns the faults.
func (c *Config) parse(text string) []textfile.Fault {
	// Its commands are typed as those in front matter are, so the same reader serves.
	document := frontmatter.ParseBare(text)
	var faults []textfile.Fault
	for _, line := range document.Stray {
		faults = append(faults, textfile.Fault{File: ConfigFile, Line: line, Cause: "not a `key: value` line"})
	}
	for _, field := range document.Fields {
		var err error
		if first := document.Field(field.Key); first.Line == field.Line {
			err = c.set(field)
		} else {
			err = fmt.Errorf("`%s` is set twice", field.Key)
		}
		if err != nil {
			faults = append(faults, textfile.Fault{File: ConfigFile, Line: field.Line, Cause: err.Error()})
		}
	}
	return faults
}

func (c *Config) set(field frontmatter.Field) error {
	if field.IsBlockList() {
		return fmt.Errorf("`%s` takes one value, not a list; join commands with &&", field.Key)
	}
	switch field.Key {
	case "prepare":
		c.Prepare = field.Command()
	case "generate":
		c.Generate = field.Command()
	case "verify_timeout":
		var err error
		c.VerifyTimeout, err = time.ParseDuration(field.Text())
		if err != nil || c.VerifyTimeout <= 0 {
			const fix = "write a duration with its unit, such as 90s or 45m"
			return fmt.Errorf("`verify_timeout` is %q; %s", field.Text(), fix)
		}
	default:
		return fmt.Errorf("unknown key `%s`; the keys are prepare, generate and verify_timeout", field.Key)
	}
	return nil
}
