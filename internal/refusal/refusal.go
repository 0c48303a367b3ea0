// Package refusal reads the reasons out of the error of a move.
package refusal

import (
	"errors"
	"slices"

	"dotclaude/store"
)

// Reasons returns those of a refusal, and none for any other error.
func Reasons(err error) []store.Refusal {
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		return refused.Reasons
	}
	return nil
}

// Is reports whether err is a refusal and, if codes are given, whether its first reason has one of them.
func Is(err error, codes ...store.Code) bool {
	reasons := Reasons(err)
	return len(reasons) > 0 && (len(codes) == 0 || slices.ContainsFunc(codes, reasons[0].Is))
}

// Split returns the reasons of a refusal, or else the error.
func Split(err error) ([]store.Refusal, error) {
	if reasons := Reasons(err); len(reasons) > 0 {
		return reasons, nil
	}
	return nil, err
}
