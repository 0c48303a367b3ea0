package main

import (
	"encoding/json"
	"strings"

	"dotclaude/integration/release"
)

// reportOnArchivedChange is a report whose durations do not follow the clock.
const reportOnArchivedChange = "report greeting"

// read is a command that records nothing.
type read struct {
	args []string
	// text says that it runs without --json, and that its whole output must stay the same.
	text bool
}

// projectReads are the reads that take no change, package or requirement from the store. Some are refused on purpose.
const projectReads = `
	spec status
	spec status nothing
	spec show
	spec list
	spec list --all
	spec ready
	spec next
	spec runs
	spec deps
	spec diff
	spec log
	spec log login --package P1 --state verified,doing
	spec log login --since 2020-01-01 --until 2200-01-01
	spec history REQ-999
	spec validate
	spec validate --strict
	spec validate --strict --since main
	why README
	why NOTES:1
	why src/hash
	why src/hash:1
	why src/form:1-1
	why src/session
	why log
	why export
	why billing/2
	why nothing
	report
	report --since 2020-01-01
	search salt
	search 登录
	search text --kind requirement --limit 2
	search goal --change invoices
	search salt zebra
	search a salt
	usage
	usage --samples 1
	sync --dry-run
	doctor
	sql --schema
	skill list
	skill list --archived
	skill search release
	skill search --archived unused
	skill show release
	skill show deploy
	skill show personal
	skill lint
	skill starters
	skill curate --dry-run
	rules check
	rules for src/hash
	handoff newest
	handoff check
	handoff resume
	setup settings --scope local
	setup drift
	setup addons`

// listReads returns every read of the project in the site, for each subject and view that the release finds there.
func (c *checker) listReads() ([]read, error) {
	var reads []read
	add := func(line string) { reads = append(reads, read{args: strings.Fields(line)}) }
	addText := func(line string) { reads = append(reads, read{args: strings.Fields(line), text: true}) }

	// This goes first, since a read may upgrade the store, and that makes a backup.
	add("restore --list")
	for line := range strings.Lines(strings.TrimSpace(projectReads)) {
		add(line)
	}
	addText("spec runs")

	changes, err := c.names("SELECT id AS name FROM v_changes")
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		for _, verb := range strings.Fields("status show log deps ready next diff validate") {
			add("spec " + verb + " " + change)
		}
		add("report " + change)
		addText("spec deps " + change + " --format dot")
		addText("spec deps " + change + " --format mermaid")
	}

	packages, err := c.names("SELECT change_id || '/' || id AS name FROM v_packages")
	if err != nil {
		return nil, err
	}
	for _, pkg := range packages {
		add("spec show " + pkg)
	}

	requirements, err := c.names("SELECT DISTINCT id AS name FROM v_requirements")
	if err != nil {
		return nil, err
	}
	for _, requirement := range requirements {
		add("spec history " + requirement)
	}

	views, err := c.names("--schema")
	if err != nil {
		return nil, err
	}
	for _, view := range views {
		query := "SELECT * FROM " + view
		if view == "v_outputs" {
			// Its own order is that of the random event ids.
			query += " ORDER BY (SELECT at FROM v_events WHERE id = event_id)"
		}
		reads = append(reads, read{args: []string{"sql", query}})
	}
	return reads, nil
}

// names returns the `name` of each row that the release's `dotclaude sql` prints for the argument.
func (c *checker) names(argument string) ([]string, error) {
	output, err := c.site.output(c.released, "sql", "--json", argument)
	if err != nil {
		return nil, err
	}
	var rows []struct{ Name string }
	if err := json.Unmarshal([]byte(output), &rows); err != nil {
		return nil, err
	}
	var names []string
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return names, nil
}

// storeMode says which store a build finds in its copy of a project.
type storeMode int

const (
	keptStore storeMode = iota
	rebuiltStore
)

// runReads has a build make the reads on a fresh copy of a snapshot.
func (s site) runReads(build release.Build, snapshot string, mode storeMode, reads []read) ([]call, error) {
	if err := s.restore(snapshot); err != nil {
		return nil, err
	}
	if mode == rebuiltStore {
		if err := s.removeStore(); err != nil {
			return nil, err
		}
	}
	var calls []call
	for _, r := range reads {
		args := r.args
		if !r.text {
			args = append([]string{"--json"}, args...)
		}
		result, err := s.run(build, "dotclaude", args...)
		if err != nil {
			return nil, err
		}
		result.command = strings.Join(r.args, " ")
		result.text = r.text
		calls = append(calls, result)
	}
	return calls, nil
}
