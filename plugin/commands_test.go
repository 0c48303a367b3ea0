package plugin_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli"
	"dotclaude/internal/cli/command"
	"dotclaude/plugin"
)

// codeIn returns the code spans of a text, the lines of its fences, and the commands of its Bash permission rules.
func codeIn(text string) []string {
	var code []string
	fenced := false
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case fenced:
			code = append(code, line)
		default:
			for _, match := range regexp.MustCompile("`([^`]+)`|Bash\\(([^)]+)\\)").FindAllStringSubmatch(line, -1) {
				code = append(code, match[1]+match[2])
			}
		}
	}
	return code
}

// faultsIn checks each dotclaude command in a text, and each flag that stands alone, against the command tree.
func faultsIn(text string) (faults []string, checked int) {
	var named []*cobra.Command
	var loose []string
	for _, code := range codeIn(text) {
		code = regexp.MustCompile(`'[^']*'|"[^"]*"|<<.*`).ReplaceAllString(code, "")
		if strings.HasPrefix(code, "schema:") {
			continue
		}
		if strings.HasPrefix(code, "--") {
			loose = append(loose, flagsIn(code)...)
		}
		for _, match := range regexp.MustCompile(`(?:^|[ (])dotclaude[ -]([^;&)]*?)(?:$|[;&)]| \| )`).FindAllStringSubmatch(code, -1) {
			checked++
			cmd, rest, err := cli.Root(&command.Env{}).Find(strings.Fields(strings.TrimRight(match[1], ":*")))
			if err != nil || cmd.HasSubCommands() && len(rest) > 0 && !strings.ContainsAny(rest[0][:1], "-<") {
				faults = append(faults, "no such command: "+code)
				continue
			}
			named = append(named, cmd)
			for _, flag := range flagsIn(match[1]) {
				if !hasFlag(cmd, flag) {
					faults = append(faults, fmt.Sprintf("%s has no %s", cmd.CommandPath(), flag))
				}
			}
		}
	}
	for _, flag := range loose {
		if !slices.ContainsFunc(named, func(cmd *cobra.Command) bool { return hasFlag(cmd, flag) }) {
			faults = append(faults, "none of the commands in the text has "+flag)
		}
	}
	return faults, checked
}

func flagsIn(code string) (flags []string) {
	for _, match := range regexp.MustCompile(`(?:^|[ \[|])(--?[A-Za-z][\w-]*)`).FindAllStringSubmatch(code, -1) {
		flags = append(flags, match[1])
	}
	return flags
}

func hasFlag(cmd *cobra.Command, flag string) bool {
	// cli.Run gives these to every command.
	if slices.Contains([]string{"--json", "-C", "--help"}, flag) {
		return true
	}
	return cmd.Flag(strings.TrimPrefix(flag, "--")) != nil || len(flag) == 2 && cmd.Flags().ShorthandLookup(flag[1:]) != nil
}

func TestEveryCommandAndFlagThatIsMentionedExists(t *testing.T) {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range files {
		if !strings.HasSuffix(path, ".md") {
			continue
		}
		faults, checked := faultsIn(text)
		for _, fault := range faults {
			t.Errorf("%s: %s", path, fault)
		}
		if checked == 0 && strings.HasSuffix(path, "SKILL.md") {
			t.Errorf("%s: found no command to check", path)
		}
	}
}

func TestTheCheckFindsAWrongCommandOrFlag(t *testing.T) {
	for _, text := range []string{
		"`dotclaude instal`", "`dotclaude spec approve <P>`", "`dotclaude-spec approve`", "`dotclaude install --force`",
		"Run `dotclaude install`, then add `--force`.", "```\ncd x && dotclaude install [--force]\n```", "allowed-tools: Bash(dotclaude spec approve *)",
	} {
		if faults, _ := faultsIn(text); len(faults) != 1 {
			t.Errorf("%q: got %q", text, faults)
		}
	}
}
