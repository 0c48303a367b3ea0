// Package fuzztest sets up fuzz targets. Only tests import it.
package fuzztest

import (
	"flag"
	"testing"
)

// LimitMinimizing keeps a short fuzz run searching. By default, go test spends up to a minute on shrinking each input
// that reaches new code, and tries no other meanwhile. The flag -fuzzminimizetime overrides this limit.
func LimitMinimizing(f *testing.F) {
	f.Helper()
	const name = "test.fuzzminimizetime"
	given := false
	flag.Visit(func(set *flag.Flag) { given = given || set.Name == name })
	if given {
		return
	}
	if err := flag.Set(name, "200x"); err != nil {
		f.Fatal(err)
	}
}
