package main

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
)

// samples holds times in milliseconds.
type samples []float64

func (s samples) median() float64 { return slices.Sorted(slices.Values(s))[len(s)/2] }

// job is commands that hyperfine runs in a project, without a shell, each a number of times.
type job struct {
	project  string
	commands []string
	runs     int
	// input is the file that a command gets on stdin.
	input   string
	options []string
}

func (b bench) time(j job) (times samples) {
	script := `hyperfine "$@"`
	args := append([]string{"--shell=none", "--style=none", "--runs", strconv.Itoa(j.runs), "--export-json", b.path("times.json")}, j.options...)
	if j.input != "" {
		// hyperfine before 1.16 gives every command an empty stdin. It times a shell for this, and subtracts the shell's own time.
		args[0] = "--shell=sh"
		j.commands = []string{"exec " + j.commands[0] + " < " + j.input}
	}
	b.sh(j.project, script, append(args, j.commands...)...)
	var report struct{ Results []struct{ Times []float64 } }
	check(json.Unmarshal(must(os.ReadFile(b.path("times.json"))), &report))
	for _, result := range report.Results {
		for _, seconds := range result.Times {
			times = append(times, 1000*seconds)
		}
	}
	return times
}

// peakMB runs a command once under GNU time, and returns its peak resident memory.
func (b bench) peakMB(project, command, input string) float64 {
	if input == "" {
		input = os.DevNull
	}
	return must(strconv.ParseFloat(b.sh(project, "env time -f %M -o ../memory "+command+" < "+input+" > /dev/null; cat ../memory"), 64)) / 1024
}
