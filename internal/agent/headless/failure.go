package headless

import (
	"slices"
	"strings"
	"time"
)

// LongestLimit is how long a usage limit can last. A time to try again that lies further off is a mistake.
const LongestLimit = 31 * 24 * time.Hour

// Failure is a request to the model that failed.
type Failure struct {
	// Status is HTTP's, or 0.
	Status  int64
	Message string
	// Passing says that the host itself takes it for one that will pass.
	Passing bool
	// RetryAt is when to try again, if that is known.
	RetryAt time.Time
}

// End returns what the failure means for the run. One that may lie in this conversation, such as a prompt that is too
// long, is a crash.
func (f Failure) End() End {
	// Providers send these as a plain 400.
	if Mentions(f.Message, "api key not valid", "api key expired", "credit balance") {
		return Unusable
	}
	end := EndOfStatus(f.Status)
	if end == Crashed && f.Passing {
		return Limited
	}
	return end
}

// EndOfStatus returns what an HTTP status of the model's API means for the run.
func EndOfStatus(status int64) End {
	switch {
	case status >= 401 && status <= 404:
		return Unusable
	case status == 408, status == 429, status >= 500:
		return Limited
	}
	return Crashed
}

// BySignal reports whether an exit code is that of a signal, which a shell gives as 128 and its number.
func BySignal(exit int) bool { return exit < 0 || exit > 128 }

// Mentions reports whether the text has one of the phrases, which are in lower case.
func Mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
