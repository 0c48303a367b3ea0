package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dotclaude/internal/proof"
	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
)

// story is a repository whose commits have the subjects 1, 2, 3 and so on, and a runner that knows how the tests end
// at each. A word has a letter for each test: p passes, f fails, s is skipped, - is not there, and ? fails in the first
// run only. The word x does not build, and ! does not prepare.
type story struct {
	t       *testing.T
	dir     string
	words   []string
	commits []string
	runs    int
}

// newStory reads words such as "pf", whose parent is the commit before, or "pf<2,5", which names its parents.
// The living proofs are committed with the word that starts with +, and are otherwise only in the checkout.
func newStory(t *testing.T, history string) *story {
	s := &story{t: t, dir: t.TempDir()}
	spec := specfile.Head("spec", "capability", "c")
	var proofs string
	fields := strings.Fields(history)
	last, _, _ := strings.Cut(strings.TrimPrefix(fields[len(fields)-1], "+"), "<")
	for i := range len(last) {
		spec += fmt.Sprintf("\n### REQ-%d: Name\n\nText.\n", i+1)
		proofs += fmt.Sprintf("REQ-%d: m.Test%d\n", i+1, i)
	}
	var stream strings.Builder
	for i, field := range fields {
		word, parents, _ := strings.Cut(strings.TrimPrefix(field, "+"), "<")
		s.words = append(s.words, word)
		fmt.Fprintf(&stream, "commit refs/heads/main\nmark :%d\ncommitter T <t@example.com> %[1]d +0000\n", i+1)
		fmt.Fprintf(&stream, "data <<END\n%d\nEND\n", i+1)
		if parents != "" {
			fmt.Fprintf(&stream, "from :%s\n", strings.ReplaceAll(parents, ",", "\nmerge :"))
		}
		if field[0] == '+' {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata <<END\n%sEND\n", bindings.LivingFile("c"), proofs)
		}
	}
	s.git("", "init", "-q", "-b", "main")
	s.git(stream.String(), "fast-import", "--quiet", "--export-marks=.git/marks")
	marks, err := os.ReadFile(filepath.Join(s.dir, ".git/marks"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(marks)) {
		s.commits = append(s.commits, strings.Fields(line)[1])
	}
	s.write(specfile.LivingFile("c"), spec)
	s.write(bindings.LivingFile("c"), proofs)
	return s
}

func (s *story) git(input string, args ...string) {
	if _, err := git.In(s.dir).Output(s.t.Context(), input, args...); err != nil {
		s.t.Fatal(err)
	}
}

func (s *story) write(file, text string) string {
	path := filepath.Join(s.dir, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return path
}

func (s *story) Run(_ context.Context, side proof.Side) (proof.Result, error) {
	s.runs++
	word := s.words[slices.Index(s.commits, side.Commit)]
	if word == "!" {
		return proof.Result{Exit: 1, Fault: "prepare failed", Unprepared: true}, nil
	}
	actions := map[rune]string{'p': "pass", 'f': "fail", 's': "skip", '?': "fail"}
	if side.Again {
		actions['?'] = "pass"
	}
	var events string
	for i, letter := range word {
		if actions[letter] != "" {
			events += fmt.Sprintf(`{"Action":%q,"Package":"m","Test":"Test%d"}`+"\n", actions[letter], i)
		}
	}
	end := "pass"
	if word == "x" {
		end = "fail"
	}
	events += fmt.Sprintf(`{"Action":%q,"Package":"m"}`+"\n", end)
	report, err := testreport.Read(testreport.Source{Stdout: s.write(".git/stdout", events)})
	return proof.Result{Report: report}, err
}

// answer returns the subject of each first bad commit, or the suspects in brackets.
func (s *story) answer() (string, []Requirement) {
	result, err := Run(s.t.Context(), s, Request{Root: s.dir, Bisect: true})
	if err != nil {
		s.t.Fatal(err)
	}
	var answers []string
	for _, r := range result.Requirements {
		suspects := []int{}
		for _, commit := range r.Suspects {
			suspects = append(suspects, slices.Index(s.commits, commit)+1)
		}
		if r.Since != "" {
			answers = append(answers, r.Subject)
		} else {
			answers = append(answers, fmt.Sprint(suspects))
		}
	}
	return strings.Join(answers, " "), result.Requirements
}

func TestBisectNamesTheFirstBadCommit(t *testing.T) {
	for _, c := range []struct{ name, history, want, note string }{
		{"a break", "- - p +p p f f f", "6", ""},
		{"a revert", "- - p +p p - - -", "6", ""},
		{"a skip", "- p +p s s", "4", ""},
		{"a build that stays broken", "- p +p p x x x", "5", ""},
		{"each requirement has its own", "-- pp +pp fp fp f- f-", "4 6", ""},
		{"a break before the archive", "- - - - - - p f +f f f f", "8", ""},
		{"a test that was there for a moment", "- - - - - - p - - - - - -", "8", ""},
		{"a test that failed, and then went", "- - - p f f f f - -", "5", ""},
		{"commits that tell nothing", "- +p x ! x p f x ! f", "7", ""},
		{"the culprit is among them", "- +p p x ! f f", "[4 5 6]", "do not build or prepare"},
		{"a flaky failure is not blamed", "- +p p ? p f", "6", ""},
		{"the culprit is on a merged branch", "- +p p f f p<2 f<6,5 f", "4", ""},
		{"and on one that this merged", "- +p f p<2 f<4,3 p<2 f<6,5", "3", ""},
		{"a branch takes the test out", "- +p p - - p<2 -<6,5", "4", ""},
		{"only the two sides together fail", "- +p p p<2 f<4,3 f", "5", ""},
		{"a branch from before the test is not bad", "- - - +p<1 p f<5,3 f", "6", ""},
		{"a branch that does not build", "- +p x p<2 f<4,3", "5", "could not go into"},
		{"the test came by a pull", "- p f -<1 - f<5,3 f", "3", ""},
		{"a test that never passed", "- - - f f f", "4", "does not pass even there"},
		{"a test that never was", "- - +- -", "[]", "passes at none"},
		{"a single commit", "+f", "[]", "passes at none"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, requirements := newStory(t, c.history).answer()
			note := requirements[0].Note
			if got != c.want || !strings.Contains(note, c.note) || (c.note == "" && note != "") {
				t.Errorf("got %s (%s), want %s (%s)", got, note, c.want, c.note)
			}
		})
	}
}

func TestBisectTakesFewRuns(t *testing.T) {
	for _, c := range []struct {
		name, history, want string
		most                int
	}{
		// Two runs at HEAD, one where the proofs were written, ten halvings, and one to confirm.
		{"one for all", "+ppp " + strings.Repeat("ppp ", 600) + strings.Repeat("ff- ", 400), "602 602 602", 14},
		{"nothing is recorded", strings.Repeat("p ", 1000) + strings.Repeat("f ", 10), "1001", 11},
		{"many do not build", "+p " + strings.Repeat("x ", 500) + "p p f f", "504", 24},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStory(t, c.history)
			if got, _ := s.answer(); got != c.want || s.runs > c.most {
				t.Errorf("got %s in %d runs, want %s in at most %d", got, s.runs, c.want, c.most)
			}
		})
	}
}

func TestANameTellsWhetherItsTestIsInWhatDoesNotBuild(t *testing.T) {
	for _, c := range []struct {
		name, unit string
		want       bool
	}{
		{"example.com/m/a.TestX/sub", "example.com/m/a", true},
		{"a.TestX", "example.com/m/a", true},
		{"example.com/m/a/b.TestX", "example.com/m/a", false},
		{"example.com/m/a.TestX", "example.com/m/example", false},
		{"src/cart.test.js > adds", "src/cart.test.js", true},
		{"test_cart.py::TestEmpty::test_add", "tests/test_cart.py", true},
		{"shop.CartTest.adds", "shop.CartTest", true},
		{"TestX", "", false},
	} {
		if got := liesIn(c.name, c.unit); got != c.want {
			t.Errorf("%s in %s: got %t", c.name, c.unit, got)
		}
	}
}
