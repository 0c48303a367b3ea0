package main

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strconv"
)

// samples are times in milliseconds.
type samples []float64

func (s samples) median() float64 {
	sorted := slices.Clone(s)
	slices.Sort(sorted)
	return sorted[len(sorted)/2]
}

// job is commands that hyperfine runs in a project, without a shell, each a number of times.
type job struct {
	project  string
	commands []string
	runs     int
	// warmup is the number of runs before those that are timed.
	warmup int
	// prepare, if set, runs before each run, and is not timed.
	prepare string
	// input, if set, is the file that each command gets on stdin.
	input string
}

// time returns the time of each run of a job.
func (s *site) time(j job) samples {
	reportFile := s.path("times.json")
	args := []string{
		"--style=none", "--export-json", reportFile, "--runs", strconv.Itoa(j.runs), "--warmup", strconv.Itoa(j.warmup),
	}
	if j.prepare != "" {
		args = append(args, "--prepare", j.prepare)
	}
	if j.input == "" {
		args = append(args, "--shell=none")
		args = append(args, j.commands...)
	} else {
		// hyperfine before 1.16 gives every command an empty stdin. So it times a shell that redirects the input,
		// and subtracts the shell's own time.
		args = append(args, "--shell=sh")
		for _, command := range j.commands {
			args = append(args, "exec "+command+" < "+j.input)
		}
	}
	s.sh(j.project, `hyperfine "$@"`, args...)

	var report struct{ Results []struct{ Times []float64 } }
	check(json.Unmarshal(must(os.ReadFile(reportFile)), &report))
	var times samples
	for _, result := range report.Results {
		for _, seconds := range result.Times {
			times = append(times, 1000*seconds)
		}
	}
	return times
}

// peakMB runs a command once under GNU time, and returns its peak resident memory.
func (s *site) peakMB(project, command, input string) float64 {
	script := "env time -f %M -o ../memory " + command + " < " + cmp.Or(input, os.DevNull) + " > /dev/null"
	s.sh(project, script)
	kilobytes := must(strconv.ParseFloat(s.sh(project, "cat ../memory"), 64))
	return kilobytes / 1024
}
