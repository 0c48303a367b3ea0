package stress

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

const racers = 16

// teamSite is a site whose repo/ has `team: origin`, with that bare repository beside it.
func teamSite(t *testing.T, config string) *site {
	s := newSite(t, filepath.Join(t.TempDir(), "site"))
	s.write(".dotclaude/config.yaml", "team: origin\n"+config)
	s.sh("git init -q --bare -b main ../origin && git remote add origin ../origin")
	return s
}

// planChore plans a change without requirements. briefs has the keys of P1, P2 and so on.
func (s *site) planChore(id, verify string, briefs ...[]string) {
	s.sh("dotclaude spec specify " + id + " --size large --type chore --verify true")
	header := frontMatter("change", "id: "+id, "type: chore", "size: large", "verify: "+verify)
	s.write(changes+id+"/change.md", header+"# "+id+"\n")
	s.sh("rm -rf " + changes + id + "/requirements && dotclaude spec specify " + id)
	for i, keys := range briefs {
		s.writeBrief(id, fmt.Sprint("P", i+1), keys...)
	}
	s.sh("dotclaude spec plan " + id)
}

// clone returns another site, whose repo/ is a clone of the address, with a store.
func (s *site) clone(name, address string) *site {
	other := &site{t: s.t, top: filepath.Join(s.top, name), env: append(slices.Clone(s.env), "GIT_AUTHOR_NAME="+name)}
	s.sh(fmt.Sprintf("git clone -q '%s' '%s'", address, other.path("")))
	other.sh("dotclaude spec runs")
	return other
}

// serve serves the site's origin with `git http-backend`, to those who give the password, and returns its address.
func (s *site) serve(t *testing.T) string {
	git, err := exec.LookPath("git")
	s.check(err)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{
		"GIT_PROJECT_ROOT=" + s.top, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=user", "GIT_CONFIG_NOSYSTEM=1",
		"HOME=" + s.top,
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if _, password, _ := req.BasicAuth(); password != "secret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "//", "//user:secret@", 1) + "/origin"
}

func TestOfClonesThatRaceOneWins(t *testing.T) {
	t.Run("bare repository", func(t *testing.T) {
		s := teamSite(t, "")
		s.race(t, filepath.Join(s.top, "origin"), size(2, 20))
	})
	t.Run("HTTP", func(t *testing.T) {
		s := teamSite(t, "")
		s.race(t, s.serve(t), 1)
	})
}

// race has the clones go for one package, for overlapping paths, for one name and for numbers, in each round.
func (s *site) race(t *testing.T, address string, rounds int) {
	briefs := func(owns func(round int) string) (all [][]string) {
		for round := range rounds {
			all = append(all, []string{"owns: [" + owns(round) + "]", "verify: true"})
		}
		return all
	}
	s.planChore("one", "true", briefs(func(round int) string { return fmt.Sprint("one/", round) })...)
	for i := range racers {
		// Each of these paths lies in all the shorter ones.
		below := strings.Repeat("/deeper", i)
		owns := func(round int) string { return fmt.Sprint("r", round, below) }
		s.planChore(fmt.Sprint("c", i), "true", briefs(owns)...)
	}
	s.sh("git add -A && git commit -qm Plan && git push -q origin main")
	var clones []*site
	for i := range racers {
		clones = append(clones, s.clone(fmt.Sprint("clone", i), address))
	}
	t.Logf("%d clones race in %d rounds", racers, rounds)
	numbers := map[string]string{}
	for round := range rounds {
		pkg := fmt.Sprint("/P", round+1)
		wantOneWinner(t, clones, "already-started", func(int) string { return "spec implement one" + pkg })
		wantOneWinner(t, clones, "owns-busy", func(i int) string { return fmt.Sprint("spec implement c", i, pkg) })
		wantOneWinner(t, clones, "duplicate-change", func(int) string { return fmt.Sprint("spec specify same", round) })
		given := make([][]string, racers)
		atOnce(clones, func(i int, c *site) { given[i] = c.specifyThree(t, fmt.Sprintf("n%d-%d", round, i)) })
		for i, own := range given {
			if len(own) != 3 {
				t.Fatalf("clone%d has the numbers %v", i, own)
			}
			for _, number := range own {
				if other, taken := numbers[number]; taken {
					t.Fatalf("both %s and clone%d gave out %s", other, i, number)
				}
				numbers[number] = fmt.Sprint("clone", i)
			}
		}
	}
}

func atOnce(clones []*site, do func(i int, c *site)) {
	var group sync.WaitGroup
	for i, c := range clones {
		group.Go(func() { do(i, c) })
	}
	group.Wait()
}

// wantOneWinner runs a command in each clone. All but one must be refused with the code, and name the winner.
func wantOneWinner(t *testing.T, clones []*site, code string, words func(i int) string) {
	t.Helper()
	outputs := make([]string, len(clones))
	exits := make([]int, len(clones))
	atOnce(clones, func(i int, c *site) { outputs[i], exits[i] = c.try(words(i), "") })
	winner := slices.Index(exits, 0)
	if winner < 0 {
		t.Fatalf("nobody won `%s`: %q", words(0), outputs)
	}
	for i, output := range outputs {
		lost := exits[i] == 1 && strings.Contains(output, "refused ("+code+")") &&
			strings.Contains(output, fmt.Sprint("clone", winner, " on "))
		if i != winner && !lost {
			t.Fatalf("clone%d won, and `%s` in clone%d gave %d:\n%s", winner, words(i), i, exits[i], output)
		}
	}
}

var heading = regexp.MustCompile(`(?m)^### REQ-(\d+):`)

// specifyThree takes a change through its gate, with three requirements that count on from its template's number.
// It returns the numbers that it ends with.
func (s *site) specifyThree(t *testing.T, id string) (numbers []string) {
	must := func(words string) {
		if output, exit := s.try(words, ""); exit != 0 {
			t.Errorf("%s: %s", words, output)
		}
	}
	file := s.path(changes + id + "/requirements/" + id + ".md")
	read := func() (found []string) {
		text, _ := os.ReadFile(file) // the caller counts the numbers
		for _, match := range heading.FindAllSubmatch(text, -1) {
			found = append(found, string(match[1]))
		}
		return found
	}
	must("spec specify " + id + " --size large --verify true")
	first := 0
	if _, err := fmt.Sscan(strings.Join(read(), " "), &first); err != nil {
		return nil
	}
	body := ""
	for n := first; n < first+3; n++ {
		body += fmt.Sprintf("### REQ-%d: Name\n\nText.\n\n", n)
	}
	s.writeRequirements(id, id, body)
	s.write(changes+id+"/change.md", frontMatter("change", "id: "+id, "size: large", "verify: true")+"# "+id+"\n")
	if output, _ := s.try("spec specify "+id, ""); strings.Contains(output, "duplicate-requirement") {
		must("spec renumber " + id)
	}
	must("spec specify " + id)
	return read()
}

func TestNoCommandAsksForAPassword(t *testing.T) {
	t.Parallel()
	s := teamSite(t, "")
	s.planChore("c", "true", []string{"verify: true"})
	address := s.serve(t)
	s.sh("git remote set-url origin " + strings.Replace(address, ":secret", "", 1))
	output, exit := s.try("spec implement c/P1", "secret\n")
	if exit != 1 || !strings.Contains(output, "team-unreachable") || !strings.Contains(output, "prompts disabled") {
		t.Fatalf("exit %d: %s", exit, output)
	}
	s.sh(`git config credential.helper '!f() { echo password=secret; }; f' && dotclaude spec implement c/P1`)
}
