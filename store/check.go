package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/sys/lists"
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

func checkType(changeType ChangeType) error {
	if !slices.Contains(ChangeTypes(), changeType.OrDefault()) {
		return invalid("the type is %q, and must be one of %v", changeType, ChangeTypes())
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

// checkFolder accepts a folder that is named after an id, directly below changes/ or changes/archive/.
func checkFolder(folder string) error { return checkID("folder", ident.OfFolder(folder)) }

// CheckNames returns an error that matches [ErrInvalid] if a name in the event could reach outside the spec folder,
// or read as an option of git's. No move records such an event, and no import takes it in.
func (e Event) CheckNames() error {
	names := lists.Filter([]string{e.ID, e.Package, e.Name, e.SHA, e.Start, e.Merged}, func(name string) bool {
		return name != ""
	})
	if e.Folder != "" {
		names = append(names, ident.OfFolder(e.Folder))
	}
	if e.Spec != nil {
		for _, requirement := range e.Spec.Requirements {
			names = append(names, requirement.Capability)
		}
	}
	for _, name := range names {
		if !ident.Valid(name) {
			return nameError(name)
		}
	}
	return nil
}

// nameError is a name that is no id. Its text also serves as the fault of a journal's line.
type nameError string

func (e nameError) Error() string { return fmt.Sprintf("%q is no id: %s", string(e), ident.Rule) }
func (e nameError) Unwrap() error { return ErrInvalid }

// checkEvent turns down an event that a move may not record.
func checkEvent(event Event) error {
	if event.Spec != nil {
		if err := checkSize(event.Spec.Size); err != nil {
			return err
		}
	}
	return event.CheckNames()
}

// checkVerdict turns down an approval of another commit than the verified one.
func checkVerdict(pkg Package, verdict Verdict, last Event) error {
	if verdict.Approve && verdict.SHA != "" && last.SHA != "" && verdict.SHA != last.SHA {
		return invalid("%s is verified at the commit %s, and the approval is of %s", pkg.Ref(), last.SHA, verdict.SHA)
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
