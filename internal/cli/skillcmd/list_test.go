package skillcmd_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/cli"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/sys/textfile"
)

// run runs `dotclaude skill` in a project, with no home folder.
func run(t testing.TB, dir string, args ...string) []byte {
	var stdout, stderr bytes.Buffer
	env := &command.Env{Out: &stdout, Err: &stderr, Dir: dir, Now: time.Now, Getenv: func(string) string { return "" }}
	code := cli.Run(t.Context(), env, append([]string{"skill"}, args...))
	if code != 0 || stderr.Len() > 0 {
		t.Fatalf("exit %d: %s", code, &stderr)
	}
	return stdout.Bytes()
}

func TestPublishedSkillsListWithTheirNamesAndDescriptions(t *testing.T) {
	shared := os.Getenv("DOTCLAUDE_SHARED")
	if shared == "" {
		t.Skip("DOTCLAUDE_SHARED is not set")
	}
	corpus := filepath.Join(shared, "corpus", "skills")
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, ".claude", "skills"), os.DirFS(corpus)); err != nil {
		t.Fatal(err)
	}
	var listed []struct{ Name, Description, Path string }
	if err := json.Unmarshal(run(t, dir, "list", "--json"), &listed); err != nil {
		t.Fatal(err)
	}
	got := map[string][2]string{}
	for _, skill := range listed {
		got[filepath.Base(skill.Path)] = [2]string{skill.Name, skill.Description}
	}
	table, err := textfile.Read(filepath.Join(corpus, "expected.tsv"), textfile.MiB)
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSuffix(table, "\n"), "\n")[1:]
	if len(rows) != 40 || len(listed) != 40 {
		t.Errorf("%d expected and %d listed", len(rows), len(listed))
	}
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		if got[cells[0]] != [2]string(cells[1:3]) {
			t.Errorf("%s: got %q, want %q", cells[0], got[cells[0]], cells[1:3])
		}
	}
}

// writeSkill writes a skill of about 4 KB into a project.
func writeSkill(t testing.TB, dir, name string) {
	description := strings.Repeat("Does a thing. ", 15)
	body := strings.Repeat("One step of the procedure, in full.\n", 105)
	text := "---\nname: " + name + "\ndescription: " + description + "\n---\n" + body
	folder := filepath.Join(dir, ".claude", "skills", name)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "SKILL.md"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// BenchmarkSkillList lists skills of 4 KB that each have a record. The time per skill shows how it grows.
func BenchmarkSkillList(b *testing.B) {
	for _, count := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			dir := b.TempDir()
			if err := exec.Command("git", "init", "-q", dir).Run(); err != nil {
				b.Fatal(err)
			}
			for i := range count {
				writeSkill(b, dir, fmt.Sprint("skill-", i))
			}
			run(b, dir, "curate")
			for b.Loop() {
				listed := bytes.Count(run(b, dir, "list", "--json"), []byte(`"created_at"`))
				if listed != count {
					b.Fatalf("%d skills have a record", listed)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/skill")
		})
	}
}
