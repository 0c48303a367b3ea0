//go:build host

package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dotclaude/internal/sys/shell"
)

const (
	geminiVersion   = "0.72.0"
	opencodeVersion = "1.19.5"
	copilotVersion  = "1.0.102"
)

// linkOtherHosts fetches Gemini CLI, OpenCode and Copilot CLI. Only addHost puts their folders in bin on a PATH.
func linkOtherHosts(bin string) error {
	opencode, copilot := "opencode-linux-"+npmArch(), "@github/copilot-linux-"+npmArch()
	for _, host := range []struct{ name, pkg, version, program string }{
		{"gemini", "@google/gemini-cli", geminiVersion, "@google/gemini-cli/bundle/gemini.js"},
		{"opencode", opencode, opencodeVersion, opencode + "/bin/opencode"},
		{"copilot", copilot, copilotVersion, copilot + "/copilot"},
	} {
		modules, err := npmInstall(host.name+"-"+host.version, host.pkg+"@"+host.version)
		if err != nil {
			return err
		}
		folder := filepath.Join(bin, host.name+"-host")
		if err := os.Mkdir(folder, 0o755); err != nil {
			return err
		}
		link := os.Symlink
		if host.name == "gemini" {
			link = wrapGemini
		}
		if err := link(filepath.Join(modules, host.program), filepath.Join(folder, host.name)); err != nil {
			return err
		}
	}
	return nil
}

// wrapGemini writes a command that needs no Node on the PATH. It adds a header by which the model tells agents apart.
func wrapGemini(program, command string) error {
	node, err := exec.LookPath("node")
	if err != nil {
		return fmt.Errorf("find Node for Gemini CLI: %w", err)
	}
	const script = "#!/bin/sh\nGEMINI_CLI_CUSTOM_HEADERS=\"X-Session-Id: $$\" exec %s %s \"$@\"\n"
	return os.WriteFile(command, fmt.Appendf(nil, script, shell.Quote(node), shell.Quote(program)), 0o755)
}

// onOtherHosts runs a test for each of the three, side by side.
func onOtherHosts(t *testing.T, test func(t *testing.T, host string)) {
	t.Parallel()
	for _, host := range []string{"gemini", "opencode", "copilot"} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			test(t, host)
		})
	}
}

// addHost installs one of the three, logged in to the rig's model. settings are further members of the JSON object in
// the user's settings file, each with a comma after it.
func (r *runRig) addHost(host, settings string) {
	folder := filepath.Join(os.Getenv(binVariable), host+"-host")
	r.Env = append(r.Env, "PATH="+r.Sh("echo $PATH")+":"+folder)
	switch host {
	case "gemini":
		r.Write(r.Home+"/.gemini/settings.json", "{"+settings+`"security": {"auth": {"selectedType": "gemini-api-key"}},
			"model": {"name": "gemini-2.5-pro"}, "privacy": {"usageStatisticsEnabled": false}}`)
		r.Write(r.Home+"/.gemini/.env", "GEMINI_API_KEY=dummy-key\n")
		r.Env = append(r.Env, "GOOGLE_GEMINI_BASE_URL="+r.url)
	case "opencode":
		// It adds $schema to a config that has none.
		const config = `{"$schema": "https://opencode.ai/config.json", %s "model": "scripted/model",
			"enabled_providers": ["scripted"], "provider": {"scripted": {"npm": "@ai-sdk/openai-compatible",
				"options": {"baseURL": "%s/opencode", "apiKey": "dummy-key"},
				"models": {"model": {"cost": {"input": 3, "output": 15}}, "gpt-5.4": {}}}}}`
		r.Write(r.Home+"/.config/opencode/opencode.json", fmt.Sprintf(config, settings, r.url))
		// It tries to install the types for plugins into each folder of config.
		r.Env = append(r.Env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"npm_config_offline=true")
	case "copilot":
		r.Write(r.Home+"/.copilot/settings.json", "{"+strings.TrimSuffix(settings, ",")+"}")
		// It unpacks itself into the cache, once for all rigs.
		r.Env = append(r.Env, "COPILOT_OFFLINE=true", "COPILOT_MODEL=model", "COPILOT_PROVIDER_API_KEY=dummy-key",
			"COPILOT_PROVIDER_BASE_URL="+r.url+"/copilot", "XDG_CACHE_HOME="+filepath.Join(folder, "cache"))
	}
}

// ask types one prompt into a headless session of one of the three, and returns its stream.
// A mark such as "@@name" in the prompt picks the script that agents.next was given under that mark.
func (r *runRig) ask(host, prompt string, flags ...string) string {
	r.t.Helper()
	args := map[string][]string{
		"gemini":   {"GEMINI_CLI_TRUST_WORKSPACE=true", "gemini", "--output-format", "stream-json", "--prompt", prompt},
		"opencode": {"opencode", "run", "--format", "json", prompt},
		"copilot":  {"copilot", "--output-format", "json", "--trust-folder", "--prompt", prompt},
	}[host]
	return r.must(r.Try(args[0], append(args[1:], flags...)...))
}
