package openspec

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
)

const defaultTasksFile = "tasks.md"

// taskBox matches a list item that starts with a box of at most one mark. Its groups are the box's content, the mark,
// and a character after the box that would make it a link.
var taskBox = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s\pZ]*(?:[-*+]|\d{1,9}[.)])[\s\pZ]*\[([\s\pZ]*([^\]\s\pZ]?)[\s\pZ]*)\]([(\[]?)`)
})

// countTasks counts as OpenSpec does: in code and comments too, and with any mark but x as open.
func countTasks(text string) (tasks, ticked int) {
	for line := range strings.Lines(text) {
		match := taskBox().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		content, mark, link := match[1], match[2], match[3]
		isBlankBox := content != "" && mark == ""
		if link != "" && !isBlankBox {
			continue
		}
		tasks++
		if strings.EqualFold(mark, "x") {
			ticked++
		}
	}
	return tasks, ticked
}

// readTasks counts the tasks in the files that the change's schema tracks, and reports a list that it does not track.
func (c *change) readTasks(files []sourceFile) {
	pattern := c.tasksPattern()
	isTracked := func(file sourceFile) bool { return doublestar.MatchUnvalidated(pattern, c.nameOf(file)) }
	if !slices.ContainsFunc(files, isTracked) {
		pattern = defaultTasksFile
	}
	var names []string
	var allTasks, allTicked int
	for _, file := range files {
		// The boxes are ASCII, so they can be counted in a text of another encoding too.
		text, _ := file.text()
		tasks, ticked := countTasks(text)
		switch {
		case isTracked(file):
			names = append(names, "`"+c.nameOf(file)+"`")
			allTasks += tasks
			allTicked += ticked
		case tasks > 0 && !c.archived && strings.Contains(strings.ToLower(c.nameOf(file)), "task"):
			c.note(file.path, 0, "OpenSpec does not track this file, so the count leaves out its %s",
				phrase.Count(tasks, "task"))
		}
	}
	if len(names) == 0 {
		return
	}
	if !c.archived {
		c.Tasks += allTasks
		c.Ticked += allTicked
	}
	verb := "has"
	if len(names) > 1 {
		verb = "have"
	}
	const remark = "%s %s %d of %d tasks ticked. A tick is a claim: nothing here was verified."
	c.remarks = append(c.remarks, fmt.Sprintf(remark, strings.Join(names, ", "), verb, allTicked, allTasks))
}

// artifact is a file that one of OpenSpec's schemas asks of a change.
type artifact struct{ ID, Generates string }

// tasksPattern returns the pattern of the change's task files. A schema of the project's own can name others.
func (c *change) tasksPattern() string {
	name := cmp.Or(c.metadata.schema, c.defaultSchema)
	if name == "" || name != path.Base(name) || name == ".." {
		return defaultTasksFile
	}
	// Like OpenSpec, fall back where there is no such schema, or it cannot be read.
	text, err := c.source.readText("schemas/" + name + "/schema.yaml")
	var schema struct {
		Artifacts []artifact
		Apply     struct{ Tracks string }
	}
	if err != nil || yaml.Unmarshal([]byte(text), &schema) != nil {
		return defaultTasksFile
	}
	tracked, found := lists.Find(schema.Artifacts, func(a artifact) bool {
		if schema.Apply.Tracks == "" {
			return a.ID == "tasks"
		}
		return a.Generates == schema.Apply.Tracks
	})
	if !found || !doublestar.ValidatePattern(tracked.Generates) {
		return defaultTasksFile
	}
	return path.Clean(tracked.Generates)
}
