package openspec

import "testing"

func TestTasksAreCountedAsOpenSpecCountsThem(t *testing.T) {
	type count struct{ tasks, ticked int }
	open, done, none := count{1, 0}, count{1, 1}, count{}
	for text, want := range map[string]count{
		"- [ ] a": open, "+ [] a": open, "* [~] a": open, "1. [ ] a": open, "- [✓] a": open, "- [ ](a)": open,
		"-\u00a0[\u00a0] a": open, "```\n- [ ] a\n```": open, "<!--\n- [ ] a\n-->": open,
		"- [x] a": done, "\t12) [X] a": done, "- [ x ] a": done, "-[x]a": done, "    - [x]": done,
		"- [x](a)": none, "- [1][a]": none, "- [](a)": none, "- [WIP] a": none, "[x] a": none, "1.1 [x] a": none,
	} {
		if tasks, ticked := countTasks(text); (count{tasks, ticked}) != want {
			t.Errorf("%q has %d of %d ticked, want %+v", text, ticked, tasks, want)
		}
	}
}

func TestTheSchemaSaysWhichFilesHaveTheTasks(t *testing.T) {
	const schema = "artifacts:\n  - {id: work, generates: '**/todo.md'}\napply:\n  tracks: '**/todo.md'\n"
	const oneOfTwo = "- [x] a\n- [ ] b\n"
	for _, c := range []struct {
		name, file, text string
		tasks            int
		report           []string
	}{
		{"its own", "changes/c/.openspec.yaml", "schema: split\n", 4,
			[]string{"changes/c/tasks.md:0: OpenSpec does not"}},
		{"the project's", "config.yml", "schema: split\n", 4, []string{"changes/c/tasks.md", "config.yml"}},
		{"an unknown one", "changes/c/.openspec.yaml", "schema: other\n", 1, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := newSandbox(t).run(tree{
				c.file: c.text, "schemas/split/schema.yaml": schema, deltaFile: adds + card,
				"changes/c/tasks.md": "- [ ] caf\xe9\n", "changes/c/todo.md": oneOfTwo,
				"changes/c/api/todo.md": oneOfTwo,
			})
			expectReport(t, report, append(c.report, "schemas/split/schema.yaml")...)
			if report.Tasks != c.tasks || report.Ticked != c.tasks/2 {
				t.Errorf("%d of %d tasks are ticked, want %d of %d", report.Ticked, report.Tasks, c.tasks/2, c.tasks)
			}
		})
	}
}
