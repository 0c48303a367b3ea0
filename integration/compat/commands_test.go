package main

import (
	"reflect"
	"testing"
)

func TestHelpIsReadForItsSubcommandsAndFlags(t *testing.T) {
	got := parseHelp(`Prose, with an indented line:
  prose is no command

Usage:
  dotclaude spec [flags]
  dotclaude spec [command]

Examples:
  dotclaude spec status

Moves:
  accept      Accept a change

Reads:
  status      Show a change

Flags:
      --dry-run     record nothing (for now)
      --limit N     list at most N texts (default 10)

Global Flags:
  -C, --directory DIR   run as if started in DIR

Use "dotclaude spec [command] --help" for more information about a command.
`)
	want := help{path: "dotclaude spec", subcommands: []string{"accept", "status"}, flags: map[string]flagHelp{
		"--dry-run":   {},
		"--limit":     {takesValue: true, defaultValue: "10"},
		"--directory": {shorthand: "-C", takesValue: true},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
