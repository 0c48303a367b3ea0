package specfile

import (
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Refusals turns faults in files into reasons to refuse a move.
func Refusals(code store.Code, faults []textfile.Fault, fix string) []store.Refusal {
	var reasons []store.Refusal
	for _, fault := range faults {
		reasons = append(reasons, code.At(fault.File, fault.Line, fault.Cause, fix))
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
