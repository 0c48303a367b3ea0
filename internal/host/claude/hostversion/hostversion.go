// Package hostversion knows on which versions of Claude Code the plugin works, and asks which one is installed.
package hostversion

import (
	"context"
	"os/exec"
	"regexp"
	"time"

	"dotclaude/internal/text/natural"
)

// Oldest is the oldest version on which the plugin works. Earlier ones do not know the event PostToolBatch, and so
// load none of the hooks. integration/host runs it.
const Oldest = "2.1.118"

// Requirement says which versions work, and Fix what to do about an older one.
const (
	Requirement = "the plugin needs Claude Code " + Oldest + " or newer"
	Fix         = "claude update"
)

// patience bounds the wait for a claude that hangs.
const patience = 10 * time.Second

// Installed returns the version of the claude on the PATH. It is "" if there is none, or it does not tell.
func Installed(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	claude := exec.CommandContext(ctx, "claude", "--version")
	claude.WaitDelay = time.Second // a wrapper's child may keep the output open
	output, err := claude.Output()
	if err != nil {
		return ""
	}
	// A wrapper, such as a version manager's, may print a version of its own first.
	match := regexp.MustCompile(`(\d+\.\d+\.\d+)\S* \(Claude Code\)`).FindSubmatch(output)
	if match == nil {
		return ""
	}
	return string(match[1])
}

// Problem says that the version is too old for the plugin, or is "" if it is not, or is not known.
func Problem(version string) string {
	if version == "" || natural.Compare(version, Oldest) >= 0 {
		return ""
	}
	return "Claude Code " + version + " is too old to run the hooks and guards; " + Requirement
}
