package store

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/spec/ident"
)

// ErrInvalid is an argument that no gate could accept, whatever the store contains. Match it with errors.Is.
var ErrInvalid = errors.New("invalid argument")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

func checkID(what, id string) error {
	if !ident.Valid(id) {
		return invalid("the %s %q is no id: %s", what, id, ident.Rule)
	}
	return nil
}

func checkSize(size string) error {
	if size != "" && !slices.Contains(Sizes(), size) {
		return invalid("the size is %q, and must be one of %s", size, strings.Join(Sizes(), ", "))
	}
	return nil
}

func checkDecision(decision string) error {
	switch Decision(decision) {
	case "", DecisionFixCode, DecisionReviseSpec:
		return nil
	}
	return invalid("the decision is %q, and must be %s or %s", decision, DecisionFixCode, DecisionReviseSpec)
}

// checkFolder accepts a folder directly below changes/ or changes/archive/.
func checkFolder(folder string) error {
	name := strings.TrimPrefix(folder, "archive/")
	if name != path.Base(name) || strings.HasPrefix(name, ".") {
		return invalid("the folder %q is not directly below changes/ or changes/archive/", folder)
	}
	return nil
}

// checkEvent turns down an event whose names could reach outside the spec folder or read as options of git's.
// No clone would take its journal line in.
func checkEvent(event Event) error {
	names := [][2]string{
		{"package", event.Package}, {"name", event.Name},
		{"commit", event.SHA}, {"commit", event.Start}, {"commit", event.Merged},
	}
	if event.Spec != nil {
		if err := checkSize(event.Spec.Size); err != nil {
			return err
		}
		for _, requirement := range event.Spec.Requirements {
			names = append(names, [2]string{"capability", requirement.Capability})
		}
	}
	for _, name := range names {
		if name[1] == "" {
			continue
		}
		if err := checkID(name[0], name[1]); err != nil {
			return err
		}
	}
	return nil
}

// checkPass turns down evidence of a pass that is not about the package: of another command than the stored one or,
// for a merge, of another commit than the approved one. A failure may name any command, such as the one that prepares.
func checkPass(pkg Package, move Move, evidence Evidence, last Event) error {
	if pkg.Verify == "" || evidence.Run.Command != pkg.Verify {
		return invalid("%s is verified by `%s`, and the evidence is of `%s`",
			pkg.Ref(), pkg.Verify, evidence.Run.Command)
	}
	if move == MoveMerge && evidence.SHA != "" && last.SHA != "" && evidence.SHA != last.SHA {
		return invalid("%s is approved at the commit %s, and the evidence is of %s", pkg.Ref(), last.SHA, evidence.SHA)
	}
	return nil
}
