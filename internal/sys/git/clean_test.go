package git

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

const someFiles = `mkdir -p src/deep docs && echo one >src/deep/a && echo two >src/b && echo three >docs/c
	echo '*.log' >.gitignore && git add -A && git commit -qm First`

func TestACleanCheckoutNeedsNoGit(t *testing.T) {
	for name, c := range map[string]struct{ options, script, dir string }{
		"committed": {},
		"sha-256":   {options: "--object-format=sha256"},
		"worktree":  {script: "git worktree add -q ../work", dir: "../work"},
		"old files": {script: "ln -s b src/link && touch -h -t 200001010000 src/link src/b && chmod +x src/b\n" +
			"git add -A && git commit -qm Second"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, c.options, someFiles+"\n"+c.script)
			g := r.advisory().At(filepath.Join(r.dir, c.dir))
			if !g.SurelyClean(t.Context(), nil, nil) {
				t.Fatal("it is not known to be clean")
			}
			r.withoutGit(func() {
				if status, err := g.Status(t.Context()); err != nil || !reflect.DeepEqual(status, Status{}) {
					t.Errorf("its status is %v (%v)", status, err)
				}
				if _, err := In(g.Dir).Status(t.Context()); !Failed(err) {
					t.Errorf("a gate's Git did not ask git: %v", err)
				}
			})
		})
	}
}

func TestWhatGitStatusShowsIsNeverTakenForClean(t *testing.T) {
	for name, script := range map[string]string{
		"edited":             "echo more >>src/b",
		"same size":          "echo TWO >src/b",
		"time put back":      "cp -p src/b ../b && echo TWO >src/b && touch -r ../b src/b",
		"deleted":            "rm src/deep/a",
		"folder deleted":     "rm -r src",
		"executable":         "chmod +x src/b",
		"file now a link":    "rm src/b && ln -s deep/a src/b",
		"folder now a link":  "mv src/deep ../deep && ln -s ../../deep src/deep && echo deep >.git/info/exclude",
		"untracked":          "touch src/deep/new",
		"untracked folder":   "mkdir src/new && touch src/new/file",
		"inner repository":   "git init -q src/inner",
		"staged":             "echo more >>src/b && git add src/b",
		"staged with a tree": "echo more >>src/b && git add src/b && git write-tree",
		"removal staged":     "git rm -q src/b",
		"intended":           "touch src/new && git add -N src/new",
		"commit taken back":  "echo more >>src/b && git commit -qam More && git reset -q --soft HEAD~",
		"version 4":          "git update-index --index-version 4 && echo more >>src/b",
		"split index":        "git update-index --split-index && echo more >>src/b",
		"packed refs":        "git pack-refs --all && echo more >>src/b",
		"conflict": "git branch other && echo x >src/b && git commit -qam X && git switch -q other\n" +
			"echo y >src/b && git commit -qam Y && ! git merge main",
		"submodule moved": "git init -q src/sub && git -C src/sub commit -q --allow-empty -m A && git add src/sub\n" +
			"git commit -qm Sub && git -C src/sub commit -q --allow-empty -m B",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "", someFiles)
			if !r.advisory().SurelyClean(t.Context(), nil, nil) {
				t.Fatal("it is not known to be clean at first")
			}
			r.sh(script)
			for _, paths := range [][]string{nil, {"src"}, {"src/"}, {"."}, {"src/b", "src/deep/a", "src"}} {
				want, err := In(r.dir).Status(t.Context(), paths...)
				if err != nil || reflect.DeepEqual(want, Status{}) {
					t.Fatalf("git shows nothing in %q (%v)", paths, err)
				}
				got, err := r.advisory().Status(t.Context(), paths...)
				if err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("the status of %q is %v (%v), want %v", paths, got, err, want)
				}
			}
		})
	}
}

func TestOnlyThePathsAskedForHaveToBeClean(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	r := newRepository(t, "", someFiles+"\necho more >>docs/c && touch docs/new src.log src/"+decomposed)
	for _, c := range []struct {
		edited, untracked []string
		want              bool
	}{
		{[]string{"src"}, []string{"src/deep", "src/b", "absent/file"}, true},
		{nil, []string{"src/deep"}, false},
		{[]string{"docs/c"}, []string{"src/deep"}, false},
		{[]string{"src"}, []string{"docs/new"}, false},
		{[]string{"src"}, []string{"src/" + composed}, false},
	} {
		if got := r.advisory().SurelyClean(t.Context(), c.edited, c.untracked); got != c.want {
			t.Errorf("for edits in %q and new files in %q, the answer is %v", c.edited, c.untracked, got)
		}
	}
}

// An edit in the same tick of the clock cannot be timed, so the index is given another blob in its place.
func TestAFileFromTheSecondOfTheIndexIsComparedByItsText(t *testing.T) {
	r := newRepository(t, "", someFiles)
	index, known := readIndexFile(filepath.Join(r.dir, ".git", "index"), 20)
	if !known {
		t.Fatal("the index is not read")
	}
	index.files[0].blob = index.files[1].blob
	index.written = int64(index.files[0].stat.modified)
	if index.unedited(r.dir, scopeOf(nil)) {
		t.Error("its times were trusted")
	}
	index.written++
	if !index.unedited(r.dir, scopeOf(nil)) {
		t.Error("the times of an older file were not trusted")
	}
}

func TestAnIndexThatIsCutOffOrCorruptDoesNotHideAnEdit(t *testing.T) {
	r := newRepository(t, "", someFiles+"\necho more >>src/b")
	file := filepath.Join(r.dir, ".git", "index")
	whole, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	g := r.advisory()
	for i := range whole {
		flipped := append([]byte{}, whole...)
		flipped[i] ^= 0xff
		for _, index := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(file, index, 0o666); err != nil {
				t.Fatal(err)
			}
			if g.SurelyClean(t.Context(), nil, nil) {
				t.Errorf("with a fault at byte %d, it is clean", i)
			}
		}
	}
}
