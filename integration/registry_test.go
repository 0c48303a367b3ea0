//go:build npm || runners

package integration

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// registrySettings returns the environment with which npm finds this machine's registry from a scratch home.
func registrySettings(t *testing.T) []string {
	var env []string
	for _, setting := range []string{"registry", "userconfig", "globalconfig"} {
		value, err := exec.Command("npm", "config", "get", setting, "--cache", t.TempDir()).Output()
		if err != nil {
			t.Fatalf("npm config get %s: %v", setting, err)
		}
		env = append(env, "npm_config_"+setting+"="+strings.TrimSpace(string(value)))
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasSuffix(strings.ToUpper(name), "_PROXY") || name == "NODE_EXTRA_CA_CERTS" {
			env = append(env, entry)
		}
	}
	return env
}
