package specfile

import (
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Refusals turns faults in files into reasons to refuse a move.
// A conflict that `resolve` can mend gets that as its fix.
func Refusals(code store.Code, faults []textfile.Fault, fix string) []store.Refusal {
	var reasons []store.Refusal
	for _, fault := range faults {
		reason := code.At(fault.File, fault.Line, fault.Cause, fix)
		if fault.IsConflict() && project.IsShared(fault.File) {
			reason.Fix = cmdline.Resolve
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

// BadFiles refuses malformed files. again is the command to run once they are mended.
func BadFiles(faults []textfile.Fault, again string) []store.Refusal {
	return Refusals(store.CodeBadFile, faults, "mend the file, then run: "+again)
}

// OpenQuestions refuses questions that are left in the files. again is the command to run once they are answered.
func OpenQuestions(questions []textfile.Fault, again string) []store.Refusal {
	return Refusals(store.CodeOpenQuestion, questions, "answer it and delete the mark, then run: "+again)
}
