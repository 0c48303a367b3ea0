package store

import (
	"fmt"
	"slices"
	"strings"
)

// Refusal is one reason why a gate said no.
type Refusal struct {
	// Code is stable across releases, such as "dep-open". See [Code].
	Code string `json:"code"`
	// Message says what was found. A fault in a file starts with "file:line: ".
	Message string `json:"message"`
	// Fix is the command, or the edit and the command, that mends it.
	Fix string `json:"fix"`
	// Cause is set for "verify-failed".
	Cause Cause `json:"cause,omitempty"`
	// File and Line are set for a fault in a file.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Awaits is set if the cure is the next step of a change or a package, such as "login" or "login/P1". The store
	// sees neither files nor git, so Fix is then only the command that usually follows that subject's state.
	Awaits string `json:"-"`
}

// RefusalAt returns a reason that lies at one line of a file.
func RefusalAt(code, file string, line int, cause, fix string) Refusal {
	line = max(line, 1)
	message := fmt.Sprintf("%s:%d: %s", file, line, cause)
	return Refusal{Code: code, Message: message, Fix: fix, File: file, Line: line}
}

// Refused is the error of a move that its gate turned down. It lists every reason.
type Refused struct {
	Reasons []Refusal `json:"refused"`
}

// Refuse returns a *Refused for the reasons, or nil if there are none.
func Refuse(reasons ...Refusal) error {
	if len(reasons) == 0 {
		return nil
	}
	return &Refused{Reasons: reasons}
}

func (r *Refused) Error() string {
	lines := make([]string, len(r.Reasons))
	for i, reason := range r.Reasons {
		lines[i] = reason.Code + ": " + reason.Message
	}
	return strings.Join(lines, "\n")
}

// Has reports whether one of the reasons has the code.
func (r *Refused) Has(code string) bool {
	return slices.ContainsFunc(r.Reasons, func(reason Refusal) bool { return reason.Code == code })
}
