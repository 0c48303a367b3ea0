package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPrintsNoStopWord(t *testing.T) {
	command := exec.Command("go", "run", ".")
	command.Stdin = strings.NewReader("The whale and the sea")
	out, err := command.Output()
	if want := "1 sea\n1 whale\n"; err != nil || string(out) != want {
		t.Fatalf("got %q (%v), want %q", out, err, want)
	}
}
