package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// PlainVersions visits the text of a file in each of the commits that has it, with few processes. It visits none if
// git converts the file for a diff, or cannot be given its name on one line.
func (g Git) PlainVersions(ctx context.Context, file string, commits []string, visit func(commit, text string)) error {
	if strings.ContainsAny(file, "\r\n") {
		return nil
	}
	if converted, err := g.hasTextconv(ctx, file); err != nil || converted {
		return err
	}
	// The output of one command is in memory, so the size of the versions so far says how many the next one gets.
	const firstBatch, bytesPerBatch = 8, 8 << 20
	for count := firstBatch; len(commits) > 0; {
		batch := commits[:min(count, len(commits))]
		commits = commits[len(batch):]
		suffix := ":" + file + "\n"
		out, err := g.Output(ctx, strings.Join(batch, suffix)+suffix, "cat-file", "--batch", "--buffer")
		if err != nil {
			return err
		}
		count = min(max(1, len(batch)*bytesPerBatch/(len(out)+1)), 16*len(batch))
		visitBlobs(out, batch, visit)
	}
	return nil
}

// visitBlobs reads what `cat-file --batch` printed. Each object is a line "<id> <type> <size>", its content and a
// line end. For one that is missing, there is only a line that ends in that word.
func visitBlobs(out string, commits []string, visit func(commit, text string)) {
	for _, commit := range commits {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		size, err := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:])
		if err != nil || size >= len(out) {
			continue
		}
		if slices.Contains(strings.Fields(header), "blob") {
			visit(commit, out[:size])
		}
		out = out[size+1:]
	}
}

// hasTextconv reports whether the file's diff driver, or the default one, has a command that converts it.
func (g Git) hasTextconv(ctx context.Context, file string) (bool, error) {
	settings, err := g.Lines(ctx, "config", "--name-only", "--get-regexp", `^diff\..*\.textconv$`)
	if ExitCode(err) == 1 {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	// The entries are the path, the attribute and its value.
	entries, err := g.Paths(ctx, "check-attr", "-z", "diff", "--", file)
	if err != nil || len(entries) != 3 {
		return true, err
	}
	converts := func(driver string) bool { return slices.Contains(settings, "diff."+driver+".textconv") }
	return converts(entries[2]) || converts("default"), nil
}
