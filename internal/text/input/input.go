// Package input has the error for a request that makes no sense, whichever front end it came through.
package input

import "fmt"

// Error says what is wrong with a request. The CLI exits 2 on it.
type Error struct{ Message string }

func (e *Error) Error() string { return e.Message }

// Errorf returns an *Error.
func Errorf(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...)}
}
