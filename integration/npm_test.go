//go:build npm

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestNpm runs the transcripts in testdata/npm/ with the real npm, which downloads a few small packages.
func TestNpm(t *testing.T) {
	tools := t.TempDir()
	for _, name := range []string{"node", "npm"} {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(path, filepath.Join(tools, name)); err != nil {
			t.Fatal(err)
		}
	}
	registry := registrySettings(t)
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", "npm"),
		Cmds: withProof(withWorkflow(map[string]scriptCommand{"exits": exits})),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Vars = append(env.Vars, isolated(t, home)...)
			env.Vars = append(env.Vars, registry...)
			env.Vars = append(env.Vars, "npm_config_cache="+filepath.Join(home, ".npm"),
				"npm_config_ignore_scripts=false", "npm_config_audit=false", "npm_config_update_notifier=false")
			for _, entry := range env.Vars {
				if path, ok := strings.CutPrefix(entry, "PATH="); ok {
					env.Setenv("PATH", path+string(os.PathListSeparator)+tools)
				}
			}
			return os.MkdirAll(home, 0o755)
		},
	})
}
