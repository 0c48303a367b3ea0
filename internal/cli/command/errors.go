package command

import (
	"errors"
)

// ErrReported exits 1 and prints nothing more: the command has shown its findings itself.
var ErrReported = errors.New("failed")

// PrintedError is a refusal that is already part of the JSON on stdout.
type PrintedError struct{ error }

func (e PrintedError) Unwrap() error { return e.error }
