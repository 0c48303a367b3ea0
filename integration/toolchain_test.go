package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// useGo is `use-go`: it puts the Go that runs these tests on the PATH.
func useGo(ts *testscript.TestScript, _ bool, _ []string) {
	variables, err := goEnvironment(ts.Getenv("PATH"))
	ts.Check(err)
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
	}
}

// goEnvironment returns the variables that add the Go of these tests to a PATH. It shares their build cache, since an
// empty one would have each test compile the standard library.
func goEnvironment(path string) ([]string, error) {
	output, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
	if err != nil {
		return nil, err
	}
	root, cache, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	return []string{
		"PATH=" + path + string(os.PathListSeparator) + filepath.Join(root, "bin"),
		"GOCACHE=" + cache, "GOTOOLCHAIN=local", "GOPROXY=off",
	}, nil
}
