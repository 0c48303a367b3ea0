package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPrintsTheThreeMostFrequentWords(t *testing.T) {
	command := exec.Command("go", "run", ".")
	command.Stdin = strings.NewReader("d c b a d c d")
	out, err := command.Output()
	if want := "3 d\n2 c\n1 a\n"; err != nil || string(out) != want {
		t.Fatalf("got %q (%v), want %q", out, err, want)
	}
}
