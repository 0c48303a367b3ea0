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
)

var (
	codeSpanOrBashRule = regexp.MustCompile("`([^`]+)`|Bash\\(([^)]+)\\)")
	quotesOrHereDoc    = regexp.MustCompile(`'[^']*'|"[^"]*"|<<.*`)
	// dotclaudeCall captures the arguments of a call, up to the end of its command.
	dotclaudeCall = regexp.MustCompile(`(?:^|[ (])dotclaude[ -]([^;&)]*?)(?:$|[;&)]| \| )`)
	flagName      = regexp.MustCompile(`(?:^|[ \[|])(--?[A-Za-z][\w-]*)`)
)

// codeIn returns the code spans of a text, the lines of its fences, and the commands of its Bash permission rules.
func codeIn(text string) []string {
	var code []string
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case fenced:
			code = append(code, line)
		default:
			for _, match := range codeSpanOrBashRule.FindAllStringSubmatch(line, -1) {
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
		code = quotesOrHereDoc.ReplaceAllString(code, "")
		if strings.HasPrefix(code, "schema:") {
			continue
		}
		if strings.HasPrefix(code, "--") {
			loose = append(loose, flagsIn(code)...)
		}
		for _, match := range dotclaudeCall.FindAllStringSubmatch(code, -1) {
			checked++
			cmd, found := findCommand(match[1])
			if !found {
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

// findCommand returns the command that the arguments name. They may end in the wildcard of a permission rule.
func findCommand(arguments string) (*cobra.Command, bool) {
	words := strings.Fields(strings.TrimRight(arguments, ":*"))
	cmd, rest, err := cli.Root(&command.Env{}).Find(words)
	if err != nil {
		return nil, false
	}
	if !cmd.HasSubCommands() || len(rest) == 0 {
		return cmd, true
	}
	// After a group of commands, any word but a flag or a <placeholder> is an unknown command.
	return cmd, strings.HasPrefix(rest[0], "-") || strings.HasPrefix(rest[0], "<")
}

func flagsIn(code string) (flags []string) {
	for _, match := range flagName.FindAllStringSubmatch(code, -1) {
		flags = append(flags, match[1])
	}
	return flags
}

func hasFlag(cmd *cobra.Command, flag string) bool {
	// cli.Run gives these to every command.
	if slices.Contains([]string{"--json", "-C", "--help"}, flag) {
		return true
	}
	if len(flag) == len("-x") {
		return cmd.Flags().ShorthandLookup(flag[1:]) != nil
	}
	return cmd.Flag(strings.TrimPrefix(flag, "--")) != nil
}

func TestEveryCommandAndFlagThatIsMentionedExists(t *testing.T) {
	for path, text := range pluginFiles(t) {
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
	texts := []string{
		"`dotclaude instal`",
		"`dotclaude spec approve <P>`",
		"`dotclaude-spec approve`",
		"`dotclaude install --force`",
		"Run `dotclaude install`, then add `--force`.",
		"```\ncd x && dotclaude install [--force]\n```",
		"allowed-tools: Bash(dotclaude spec approve *)",
	}
	for _, text := range texts {
		faults, _ := faultsIn(text)
		if len(faults) != 1 {
			t.Errorf("%q: got %q", text, faults)
		}
	}
}
