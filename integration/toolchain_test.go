package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// useGo is `use-go`: it puts the Go that runs these tests on the PATH. They share its build cache, since an empty one
// would have each script compile the standard library.
func useGo(ts *testscript.TestScript, _ bool, _ []string) {
	output, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
	ts.Check(err)
	root, cache, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	ts.Setenv("PATH", ts.Getenv("PATH")+string(os.PathListSeparator)+filepath.Join(root, "bin"))
	ts.Setenv("GOCACHE", cache)
	ts.Setenv("GOTOOLCHAIN", "local")
	ts.Setenv("GOPROXY", "off")
}
