package project

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
)

// Proof says how the project's tests are run to prove a package's work.
type Proof struct {
	// Set says that config.yaml has the key, if only as `proof: off`.
	Set bool
	// Tests is the command that runs them all. Without one, there is no proof.
	Tests string
	// Files are the patterns, as in .gitignore, of the paths that are tests. None means the usual conventions.
	Files []string
	// Reports are the patterns of the report files, for a runner that chooses its own folder.
	Reports []string
}

// Equal reports whether the two run and judge tests alike.
func (p Proof) Equal(other Proof) bool {
	return p.Tests == other.Tests && slices.Equal(p.Files, other.Files) && slices.Equal(p.Reports, other.Reports)
}

// IndependentReview is the value of `review` that refuses an approval of one's own work.
const IndependentReview = "independent"

const missingTests = "`proof` has no `tests`; set that to the command that runs all tests, " +
	"or run `dotclaude init --detect`"

// IsMissingTests reports whether the fault is a `proof` that lacks nothing but its command.
func IsMissingTests(fault textfile.Fault) bool { return fault.Cause == missingTests }

func (r *configReader) proof(field frontmatter.Field) Proof {
	proof := Proof{Set: true}
	if field.IsNull() {
		r.fault(field.Line, missingTests)
		return proof
	}
	if !field.HasEntries() {
		if !slices.Contains([]string{"off", "false", "no"}, strings.ToLower(field.Text())) {
			r.fault(field.Line, "`proof` takes `tests: <command>`, indented on a line below it, or is `off`")
		}
		return proof
	}
	faults := len(r.faults)
	for _, entry := range r.fields(field.Entries(), "key: value") {
		switch {
		case entry.Key == "tests" && len(entry.SwallowedKeys()) > 0:
			r.fault(entry.Line, "the line below `tests` is indented further; indent the keys of `proof` alike")
		case entry.Key == "tests":
			proof.Tests = r.command(entry)
		case entry.Key == "files":
			proof.Files = r.patterns(entry)
		case entry.Key == "reports":
			proof.Reports = r.reports(entry)
		default:
			r.fault(entry.Line, "unknown key `%s`; the keys of `proof` are tests, files and reports", entry.Key)
		}
	}
	if proof.Tests == "" && len(r.faults) == faults {
		r.fault(field.Line, missingTests)
	}
	return proof
}

// patterns reads a list of patterns, or a single one.
func (r *configReader) patterns(field frontmatter.Field) []string {
	if field.IsNull() {
		return nil
	}
	var patterns []string
	for _, item := range r.items(field) {
		pattern := strings.TrimSpace(item)
		switch {
		case pattern == "":
		case strings.ContainsAny(pattern, "`“”‘’"):
			r.fault(field.LineOf(item),
				"`%s` has %q; write it without backticks or typographic quotes", field.Key, item)
		case strings.Contains(pattern, `\`):
			r.fault(field.LineOf(item), "`%s` has %q; separate folders with /", field.Key, item)
		case field.Key == "files" && strings.Contains(pattern, "{"):
			r.fault(field.LineOf(item), "`files` has %q; as in .gitignore, give each ending a pattern of its own", item)
		case field.Key == "files" && strings.HasPrefix(pattern, "./"):
			patterns = append(patterns, pattern[1:])
		default:
			patterns = append(patterns, strings.TrimPrefix(pattern, "./"))
		}
	}
	return patterns
}

func (r *configReader) reports(field frontmatter.Field) []string {
	patterns := r.patterns(field)
	for _, pattern := range patterns {
		top, _, _ := strings.Cut(pattern, "/")
		if !fs.ValidPath(pattern) || !doublestar.ValidatePattern(pattern) || top == ".git" || top == "~" {
			r.fault(field.LineOf(pattern),
				"`reports` has %q; name files relative to the repository's root, such as reports/*.xml", pattern)
		}
	}
	return patterns
}

// review takes a faulty value for the only one that there is, so that a misspelling lifts no gate.
func (r *configReader) review(field frontmatter.Field) string {
	if field.IsNull() {
		return ""
	}
	if !strings.EqualFold(field.Text(), IndependentReview) {
		r.fault(field.Line, "`review` is %q; write `independent`, or leave the key out", field.Text())
	}
	return IndependentReview
}
