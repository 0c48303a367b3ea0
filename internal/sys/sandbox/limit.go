package sandbox

import (
	"errors"
	"slices"
	"strings"
	"syscall"
)

// Limit is something that the sandbox forbids. It is known only by the words of the program that met it.
type Limit struct {
	// Message names it. It goes into the note of an event, by which Named finds the limit again.
	Message string
	// Cure is the user's to apply.
	Cure string
	// signs are what programs print when they meet it, in lower case.
	signs []string
}

var limits = []Limit{
	{
		Message: "its output suggests that Claude Code's sandbox kept it from the network",
		Cure: "ask the user to add the hosts that it needs to `sandbox.network.allowedDomains` in Claude Code's " +
			"settings",
		signs: []string{
			"blocked-by-allowlist", "blocked by network allowlist", "connect tunnel failed", "tunnel connection failed",
			"returned error: 403", "403 forbidden", `": forbidden`, "from proxy after connect",
			"network is unreachable", "enetunreach", "could not resolve host", "eai_again",
			"temporary failure in name resolution",
		},
	},
	{
		Message: "its output suggests that Claude Code's sandbox kept it from writing a file",
		Cure: "ask the user to move what it writes, such as a tool's cache, below $TMPDIR, or to add that folder to " +
			"`sandbox.filesystem.allowWrite` in Claude Code's settings",
		signs: writeSigns,
	},
}

// writeSigns are the errors of a write on Linux, of a rename over a mount there, and of both on macOS.
var writeSigns = []string{"read-only file system", "erofs:", "device or resource busy", "operation not permitted"}

// Met returns the limit that a failed command seems to have met, by its output.
func Met(getenv func(string) string, output string) (Limit, bool) {
	if !Active(getenv) {
		return Limit{}, false
	}
	for _, limit := range limits {
		if mentions(output, limit.signs) {
			return limit, true
		}
	}
	return Limit{}, false
}

// Named returns the limit whose Message is in the text.
func Named(text string) (Limit, bool) {
	for _, limit := range limits {
		if strings.Contains(text, limit.Message) {
			return limit, true
		}
	}
	return Limit{}, false
}

// DeniedWrite reports whether an error, of ours or in git's words, is that of a write which the sandbox forbids.
func DeniedWrite(getenv func(string) string, err error) bool {
	// A protected folder is a mount of its own, so nothing can be renamed out of it or into it.
	return Active(getenv) && (errors.Is(err, syscall.EXDEV) || mentions(err.Error(), writeSigns))
}

func mentions(text string, signs []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}
