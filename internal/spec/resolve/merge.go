package resolve

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// sides are the three texts of a conflict, with "\n" line ends. One is empty where that side lacks the file.
type sides struct{ base, ours, theirs string }

// merge returns the text that has what both sides did, which is empty if the file is to go, or else why there is none.
func (r *referee) merge(ctx context.Context, file string, texts sides) (string, []store.Refusal, error) {
	if path.Dir(file) == project.JournalDir {
		return unite(texts.ours, texts.theirs), nil, nil
	}
	var versions []version
	for _, text := range []string{texts.base, texts.ours, texts.theirs} {
		sections, faults := cut(file, text)
		if len(faults) > 0 {
			return "", unreadable(file, faults[0]), nil
		}
		versions = append(versions, newVersion(sections))
	}
	base, ours, theirs := versions[0], versions[1], versions[2]
	deleted := texts.ours == "" || texts.theirs == ""
	// Whoever deletes a spec means its requirements. Those of the other side still need its front matter and title.
	if texts.ours == "" {
		ours = preamble(base)
	}
	if texts.theirs == "" {
		theirs = preamble(base)
	}
	judge := r.ofSpec
	if path.Dir(file) == project.ProofsDir {
		judge = r.ofProofs
	}
	merged, contested, err := mergeVersions(ctx, base, ours, theirs, judge)
	if err != nil || len(contested) > 0 {
		return "", lists.Map(contested, func(p part) store.Refusal { return bothChanged(file, p) }), err
	}
	if deleted && join(merged) == join(preamble(base).parts) {
		return "", nil, nil
	}
	return join(merged), nil, nil
}

func cut(file, text string) ([]specfile.Section, []textfile.Fault) {
	if path.Ext(file) == ".yaml" {
		return bindings.Sections(file, text)
	}
	return specfile.Sections(file, text)
}

// preamble returns what a version has before its first requirement.
func preamble(v version) version {
	short := version{byKey: map[string]part{}}
	for _, p := range v.parts {
		if p.id != "" {
			break
		}
		short.parts = append(short.parts, p)
		short.byKey[p.key] = p
	}
	return short
}

// unite returns our lines, and then those that only they have. A journal only grows, so no side can take one out.
func unite(ours, theirs string) string {
	lines := slices.Collect(strings.Lines(withLineEnd(ours)))
	unmatched := map[string]int{}
	for _, line := range lines {
		unmatched[line]++
	}
	for line := range strings.Lines(withLineEnd(theirs)) {
		unmatched[line]--
		if unmatched[line] < 0 {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

func withLineEnd(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// bothChanged names a part that only a person can merge.
func bothChanged(file string, p part) store.Refusal {
	switch {
	case p.id == "":
		return byHand(file, "both sides changed the text at "+p.key)[0]
	case path.Dir(file) == project.ProofsDir:
		return left(file, "both sides changed the tests of "+p.id, "keep the tests of both, then run: "+stage(file))
	}
	// A text that was merged by hand has passed no gate, so the check of pull requests would fail it.
	fix := fmt.Sprintf("abort what git is doing, commit the result of `%s`, merge again, sync, and run: %s",
		cmdline.Spec("reopen", "<your change>"), cmdline.Spec("amend", "<your change>", "--rebase"))
	return left(file, "both sides changed "+p.id, fix)
}

func unreadable(file string, fault textfile.Fault) []store.Refusal {
	return byHand(file, fmt.Sprintf("one side cannot be read (line %d: %s)", fault.Line, fault.Cause))
}

func byHand(file, cause string) []store.Refusal {
	return []store.Refusal{left(file, cause, "resolve it by hand, then run: "+stage(file))}
}

func left(file, cause, fix string) store.Refusal {
	reason := store.CodeMergeConflict.Refusal(file+": "+cause, fix)
	reason.File = file
	return reason
}

func stage(file string) string { return "git add " + shell.Quote(file) }
