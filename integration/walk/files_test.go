package walk

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
)

// The walk reads and writes spec files with its own few patterns, so that its oracle does not rest on the parser.

const (
	configFile = ".dotclaude/config.yaml"
	changesDir = ".dotclaude/spec/changes"
	specsDir   = ".dotclaude/spec/specs"
)

// requirement is one in a file. Its name is unique, and stays when its number changes.
type requirement struct{ file, id, name, text string }

var heading = regexp.MustCompile(`(?m)^### (REQ-\d+): (.*)\n`)

func (c *clone) requirementsIn(pattern string) []requirement {
	var all []requirement
	for _, file := range c.glob(pattern) {
		text := c.text(file)
		bodies := heading.Split(text, -1)[1:]
		for i, match := range heading.FindAllStringSubmatch(text, -1) {
			all = append(all, requirement{file: file, id: match[1], name: match[2], text: strings.TrimSpace(bodies[i])})
		}
	}
	return all
}

func (c *clone) requirements(change string) []requirement {
	return c.requirementsIn(changesDir + "/" + change + "/requirements/*.md")
}

func (c *clone) requirementIDs(change string) []string {
	return lists.Map(c.requirements(change), func(r requirement) string { return r.id })
}

func (c *clone) livingRequirements() []requirement { return c.requirementsIn(specsDir + "/*.md") }

func frontMatter(kind string, keys ...string) string {
	return "---\nschema: dotclaude-spec/2\nkind: " + kind + "\n" + strings.Join(keys, "\n") + "\n---\n\n"
}

// newRequirement has three lines, so that two edits of it may or may not conflict.
func (w *team) newRequirement(number int) string {
	return fmt.Sprintf("\n### REQ-%d: %s\n\n%s\n%s\n%s\n",
		number, w.unique("Rule "), w.sentence(), w.sentence(), w.sentence())
}

func (w *team) sentence() string { return w.unique("It does thing ") + "." }

// fillTemplate puts new requirements in the place of the template's question.
func (c *clone) fillTemplate(change string) {
	for _, r := range c.requirements(change) {
		if !strings.Contains(r.text, "[NEEDS CLARIFICATION") {
			continue
		}
		var number int
		_, err := fmt.Sscanf(r.id, "REQ-%d", &number)
		c.check(err)
		text := frontMatter("requirements", "capability: "+change) + "# " + change + "\n"
		for i := range 1 + c.random.IntN(2) {
			text += c.newRequirement(number + i)
		}
		c.write(r.file, text)
		c.logf("%s: writes %s:%s", c.name, r.file, strings.ReplaceAll(text[strings.Index(text, "\n###"):], "\n", " "))
	}
}

// reword changes one line of a requirement. Each file mostly keeps to a line of its own, so that two amendments often
// merge cleanly.
func (c *clone) reword(r requirement) {
	lines := lists.Filter(strings.Split(r.text, "\n"), func(line string) bool { return strings.HasPrefix(line, "It ") })
	if len(lines) == 0 {
		return
	}
	if _, known := c.usualLine[r.file]; !known {
		c.usualLine[r.file] = len(c.usualLine)
	}
	old := lines[c.usualLine[r.file]%len(lines)]
	if c.chance(8) {
		old = pick(c.team, lines)
	}
	sentence := c.sentence()
	c.write(r.file, strings.Replace(c.text(r.file), old, sentence, 1))
	c.logf("%s: rewords %s in %s: %q becomes %q", c.name, r.id, r.file, old, sentence)
}

var theirSide = regexp.MustCompile(`(?ms)^<<<<<<<[^\n]*\n|^(\|{7}|={7}).*?^>>>>>>>[^\n]*\n`)

// resolveMarkers keeps the amendment's side of each conflict that a rebase left.
func (c *clone) resolveMarkers() {
	open := c.glob(changesDir + "/*/requirements/*.md")
	for _, file := range append(open, c.glob(changesDir+"/archive/*/requirements/*.md")...) {
		if text := c.text(file); theirSide.MatchString(text) {
			c.write(file, theirSide.ReplaceAllString(text, ""))
			c.logf("%s: resolves the conflict in %s", c.name, file)
		}
	}
}

// ref names a package.
type ref struct{ change, pkg string }

func (r ref) String() string { return r.change + "/" + r.pkg }

func (r ref) brief() string { return changesDir + "/" + r.change + "/packages/" + r.pkg + ".md" }

// briefs returns the packages that have one.
func (c *clone) briefs(change string) []ref {
	return lists.Map(c.glob(ref{change, "*"}.brief()), func(file string) ref {
		return ref{change, strings.TrimSuffix(path.Base(file), ".md")}
	})
}

func keyLine(key string) *regexp.Regexp { return regexp.MustCompile(`(?m)^` + key + `: (.*)$`) }

func (c *clone) key(pkg ref, key string) string { return submatch(keyLine(key), c.text(pkg.brief())) }

func (c *clone) listKey(pkg ref, key string) []string {
	return strings.FieldsFunc(c.key(pkg, key), func(r rune) bool { return strings.ContainsRune("[], ", r) })
}

func (c *clone) setKey(pkg ref, key, value string) {
	c.write(pkg.brief(), keyLine(key).ReplaceAllLiteralString(c.text(pkg.brief()), key+": "+value))
	c.logf("%s: sets %s: %s in the brief of %s", c.name, key, value, pkg)
}

func list(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }

// addBrief writes the next package. It may wait for an earlier one, and may own the shared file.
func (c *clone) addBrief(change string, satisfies ...string) {
	earlier := c.briefs(change)
	pkg := ref{change, fmt.Sprint("P", len(earlier)+1)}
	for n := len(earlier) + 2; slices.Contains(earlier, pkg); n++ {
		pkg.pkg = fmt.Sprint("P", n)
	}
	var deps []string
	if len(earlier) > 0 && c.chance(70) {
		deps = append(deps, pick(c.team, earlier).pkg)
	}
	keys := []string{
		"id: " + pkg.pkg, "title: " + c.unique("Part "), "wave: 1", "deps: " + list(deps...),
		"owns: " + c.someOwns(pkg), "satisfies: " + list(satisfies...), "verify: " + ownCheck(pkg),
	}
	c.write(pkg.brief(), frontMatter("package", keys...)+"## Goal\n\nIt works.\n\n## Acceptance\n\nIt is seen to.\n")
	c.logf("%s: writes the brief of %s: %s", c.name, pkg, strings.Join(keys[3:], "; "))
}

func (c *clone) someOwns(pkg ref) string {
	if c.chance(50) {
		return list(pkg.folder(), sharedFile)
	}
	return list(pkg.folder())
}
