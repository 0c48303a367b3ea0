package kit_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"dotclaude/internal/host/kit"
	"dotclaude/internal/text/tomledit"
)

// site is a scratch home, with a host whose contents a test sets.
type site struct {
	t        *testing.T
	home     string
	contents kit.Contents
}

func newSite(t *testing.T, entries ...kit.Entry) *site {
	return &site{t: t, home: t.TempDir(), contents: kit.Contents{Entries: entries}}
}

func (s *site) host() kit.Host {
	return kit.Host{
		Name: "test",
		Folder: func(getenv func(string) string) string {
			return kit.HomeFolder(getenv, "TEST_HOME", ".config/test")
		},
		Contents: func(kit.Source) kit.Contents { return s.contents },
	}
}

func (s *site) getenv(name string) string { return map[string]string{"HOME": s.home}[name] }

func (s *site) path(name string) string { return filepath.Join(s.home, ".config/test", name) }

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) install() kit.Result {
	s.t.Helper()
	result, err := s.host().Install(s.getenv)
	s.check(err)
	return result
}

func (s *site) remove() kit.Result {
	s.t.Helper()
	result, err := s.host().Remove(s.getenv)
	s.check(err)
	return result
}

func (s *site) write(name, text string) {
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.check(os.WriteFile(s.path(name), []byte(text), 0o644))
}

func (s *site) read(name string) string {
	data, _ := os.ReadFile(s.path(name))
	return string(data)
}

// snapshot has the mode and the bytes of all that is in the home.
func (s *site) snapshot() map[string]string {
	all := map[string]string{}
	s.check(filepath.Walk(s.home, func(path string, info fs.FileInfo, err error) error {
		data, _ := os.ReadFile(path)
		all[path] = info.Mode().String() + string(data)
		return err
	}))
	return all
}

func (s *site) isAs(before map[string]string) {
	s.t.Helper()
	if after := s.snapshot(); !maps.Equal(before, after) {
		s.t.Errorf("the home was\n%q\nand is\n%q", before, after)
	}
}

func (s *site) equal(got, want string) {
	s.t.Helper()
	if got != want {
		s.t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

// entries are a server, and for JSON a hook, in the file "settings".
func entries(format kit.Format, command string) []kit.Entry {
	server := kit.Object{"command": command, "tools": kit.Object{"a b": kit.Object{"on": true}}}
	all := []kit.Entry{{File: "settings", Format: format, Path: []string{"servers", "ours"}, Value: server}}
	if format == kit.TOML {
		return all
	}
	hook := kit.Object{"run": command + " mark"}
	return append(all,
		kit.Entry{File: "settings", Format: format, Path: []string{"hooks", "pre"}, Mark: " mark", Value: hook})
}

func (s *site) command(format kit.Format) string {
	data := []byte(strings.TrimPrefix(s.read("settings"), "\ufeff"))
	if format == kit.TOML {
		document, err := tomledit.Parse("settings", data)
		s.check(err)
		return document.Value("servers", "ours", "command").(string)
	}
	if format == kit.JSONC {
		var err error
		data, err = hujson.Standardize(data)
		s.check(err)
	}
	if !gjson.ValidBytes(data) || gjson.GetBytes(data, `hooks.pre.#(run%"* mark")#|#`).Int() != 1 {
		s.t.Errorf("want JSON with one hook, got %s", data)
	}
	return gjson.GetBytes(data, "servers.ours.command").Str
}

func TestRemoveGivesBackTheSameBytesAfterAnUpdate(t *testing.T) {
	strict := []string{
		"", "\n", " \n\n", "{}", "{ }\n", "{\n}\n", `{"a":1}`, `{ "a": 1 }`, "{\n\t\"a\": [1, 2]\n\n}\n",
		`{"servers": { }, "hooks": {"pre": [ ]}}`,
		"{\n  \"hooks\": {\n    \"pre\": [{\"run\": \"x\"} ]\n  }\n}\n",
		"{\"a\": 1\n , \"servers\": {\"b\": {} \n} }",
	}
	samples := map[kit.Format][]string{
		kit.JSON: strict,
		kit.JSONC: append([]string{
			"// top\n{\n  \"a\": 1 // why\n}\n// end\n", "{\n  \"a\": 1, // why\n  // \"b\": 2,\n}\n",
			"{ // none\n}",
			"{/* none */}", "{\"a\":1 // why\n}", "{\"a\":1 /* x */ ,}",
			"{\n  \"hooks\": {\"pre\": [\n // none\n ],},\n}\n",
		}, strict...),
		kit.TOML: {
			"", "\n", "# only\n", "# only", "a = 1", "a = 1\n\n\n", "a = 1 # why\n  ", "[servers]\n",
			"servers.b.c = 1\n",
			"[servers.b]\nc = 1\n\n[[d]]\n", "a = '''\n[servers.ours]\n'''\n",
		},
	}
	forms := map[string]func(string) string{
		"plain": func(text string) string { return text },
		"crlf":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"bom":   func(text string) string { return "\ufeff" + text },
	}
	const awkward = `/it's a "b"\c/é`
	for format, texts := range samples {
		for _, text := range texts {
			for name, form := range forms {
				t.Run(string(format)+" "+name+" "+text, func(t *testing.T) {
					s := newSite(t, entries(format, "old")...)
					s.write("settings", form(text))
					before := s.snapshot()
					s.install()
					s.equal(s.command(format), "old")
					s.contents.Entries = entries(format, awkward)
					s.install()
					s.equal(s.command(format), awkward)
					if changed := s.install().Changed; len(changed) > 0 {
						t.Errorf("the same install changed %q", changed)
					}
					s.remove()
					s.isAs(before)
				})
			}
		}
	}
}

func TestRemoveKeepsWhatWasAddedSince(t *testing.T) {
	cases := []struct {
		format                 kit.Format
		before, old, new, want string
	}{
		{kit.TOML, "a = 1\n", "on = true\n", "on = true\n\n# mine\n[b]\n", "a = 1\n\n# mine\n[b]\n"},
		{kit.TOML, "a = 1\n", "[servers.ours]", "[b]\n\n[ servers.'ours' ] # mine", "a = 1\n\n[b]\n# mine\n"},
		{kit.JSON, "", "    ]", `    , 7]`, "{\n  \"hooks\": {\n    \"pre\": [\n     7]\n  }\n}\n"},
		{kit.JSONC, "{\n  \"a\": 1 // why\n}", "]\n  }", "]\n  },\n  \"b\": 2", "{\n  \"a\": 1, // why\n  \"b\": 2\n}"},
	}
	for _, c := range cases {
		s := newSite(t, entries(c.format, "x")...)
		s.write("settings", c.before)
		s.install()
		s.write("settings", strings.Replace(s.read("settings"), c.old, c.new, 1))
		s.remove()
		s.equal(s.read("settings"), c.want)
	}
}

func TestAnEditedEntryIsNeitherUpdatedNorDoubledNorRemoved(t *testing.T) {
	for _, format := range []kit.Format{kit.JSON, kit.TOML} {
		s := newSite(t, entries(format, "old")...)
		s.install()
		edited := strings.ReplaceAll(s.read("settings"), "old", "mine")
		s.write("settings", edited)
		s.contents.Entries = entries(format, "new")
		s.install()
		s.equal(s.remove().Warnings[0], "kept servers.ours in settings, which was changed after the install")
		s.equal(s.read("settings"), edited)
	}
}

func TestAnInstallPrunesWhatAnEarlierOneWrote(t *testing.T) {
	s := newSite(t, entries(kit.JSON, "x")...)
	before := s.snapshot()
	s.contents.Files = map[string]string{"skills/a/SKILL.md": "a", "skills/b/SKILL.md": "b"}
	s.install()
	s.contents = kit.Contents{Files: map[string]string{"skills/a/SKILL.md": "newer"}}
	findings := s.host().Diagnose(s.getenv)
	s.equal(findings[len(findings)-1].Message, "written by another version of dotclaude: skills/a/SKILL.md, "+
		"skills/b/SKILL.md, servers.ours in settings, hooks.pre in settings")
	s.install()
	s.equal(s.read("skills/a/SKILL.md"), "newer")
	for _, name := range []string{"skills/b", "settings"} {
		if _, err := os.Stat(s.path(name)); err == nil {
			t.Errorf("%s is still there", name)
		}
	}
	s.remove()
	s.isAs(before)
}

func TestRemoveBringsBackNoFileThatTheUserDeleted(t *testing.T) {
	for _, text := range []string{"\n", "{ }"} {
		s := newSite(t, entries(kit.JSON, "x")...)
		s.write("other", "")
		before := s.snapshot()
		s.write("settings", text)
		s.install()
		s.check(os.Remove(s.path("settings")))
		s.remove()
		s.isAs(before)
	}
}

func TestALinkAndAModeStay(t *testing.T) {
	s := newSite(t, entries(kit.TOML, "x")...)
	s.write("dotfiles/settings", "a = 1\n")
	s.check(os.Chmod(s.path("dotfiles/settings"), 0o440))
	s.check(os.Symlink("dotfiles/settings", s.path("settings")))
	before := s.snapshot()
	s.install()
	s.equal(s.command(kit.TOML), "x")
	s.equal(s.read("dotfiles/settings"), s.read("settings"))
	s.remove()
	s.isAs(before)
}

func TestAFaultChangesNothing(t *testing.T) {
	cases := []struct {
		format     kit.Format
		text, want string
	}{
		{kit.JSON, "{\n// no\n}", "line 2, column 1: invalid JSON: JSON has no comments"},
		{kit.JSON, "{\n\"hooks\": []}", "line 2, column 10: hooks must be written in { }"},
		{kit.JSONC, "{\n\"a\" 1}", "line 2, column 5: invalid JSON: invalid character '1'"},
		{kit.TOML, "a = 1\nb = \n", "settings:2: invalid TOML"},
		{kit.TOML, "a = 1\n\na = 2\n", "settings:3: invalid TOML"},
		{kit.TOML, "a = 1\n[[servers]]\nb = 1\n", "settings:2: servers is an array, and must be a table"},
		{kit.TOML, "a = 1\nservers = {}\n", "settings:2: the table servers.ours cannot be added"},
	}
	for _, c := range cases {
		s := newSite(t, entries(c.format, "x")...)
		s.contents.Files = map[string]string{"a/b": "c"}
		s.write("settings", c.text)
		before := s.snapshot()
		if _, err := s.host().Install(s.getenv); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
		s.isAs(before)
	}
}

func TestAWriteThatFailsTakesTheOthersBack(t *testing.T) {
	s := newSite(t)
	s.contents.Files = map[string]string{"a/b": "c", "z/b": "c"}
	s.write("other", "")
	s.check(os.Symlink("nowhere/at/all", s.path("z")))
	before := s.snapshot()
	if _, err := s.host().Install(s.getenv); err == nil {
		t.Error("the install passed")
	}
	s.isAs(before)
}

func TestRemoveRefusesATableThatIsInAnArray(t *testing.T) {
	s := newSite(t, entries(kit.TOML, "x")...)
	s.install()
	s.write("settings", "[[servers]]\n"+s.read("settings"))
	before := s.snapshot()
	_, err := s.host().Remove(s.getenv)
	if err == nil || !strings.Contains(err.Error(), "settings:1: servers is an array") {
		t.Errorf("got %v", err)
	}
	s.isAs(before)
}

func TestACommentInAJSONEntryIsAnEdit(t *testing.T) {
	for _, comment := range []string{"// mine\n", "/* mine */"} {
		s := newSite(t, entries(kit.JSONC, "/old")[0])
		s.install()
		edited := strings.Replace(s.read("settings"), `"command"`, comment+`"command"`, 1)
		s.write("settings", edited)
		s.contents.Entries = entries(kit.JSONC, "/new")[:1]
		s.install()
		s.equal(s.remove().Warnings[0], "kept servers.ours in settings, which was changed after the install")
		s.equal(s.read("settings"), edited)
	}
}
