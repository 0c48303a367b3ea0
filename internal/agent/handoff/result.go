package handoff

import (
	"context"
	"path/filepath"
	"time"

	"dotclaude/internal/sys/textfile"
)

// Result names a handoff file for a caller that works in some folder.
type Result struct {
	// Path is relative to that folder.
	Path string `json:"path"`
	// Prompt is set by Prompt.
	Prompt string `json:"prompt,omitempty"`
}

// NewFile returns the path for a handoff that is written now, for work in dir. It creates nothing.
func NewFile(dir string, now time.Time) Result {
	return Result{Path: relative(dir, Locate(dir).NewPath(now))}
}

// NewestFile returns the latest handoff for work in dir, or ErrNone.
func NewestFile(dir string) (Result, error) {
	file, err := Locate(dir).Newest()
	if err != nil {
		return Result{}, err
	}
	return Result{Path: relative(dir, file)}, nil
}

// Check refuses a handoff that is not complete. An empty file name means the latest.
func Check(dir, file string) (Result, error) {
	file, err := fileOrNewest(dir, file)
	if err != nil {
		return Result{}, err
	}
	if _, err := Read(file); err != nil {
		return Result{}, err
	}
	return Result{Path: relative(dir, file)}, nil
}

// Prompt is Check, and also returns the prompt that goes on from the handoff.
func Prompt(ctx context.Context, dir, file string) (Result, error) {
	file, err := fileOrNewest(dir, file)
	if err != nil {
		return Result{}, err
	}
	prompt, err := Resume(ctx, dir, file)
	if err != nil {
		return Result{}, err
	}
	return Result{Path: relative(dir, file), Prompt: prompt}, nil
}

func fileOrNewest(dir, file string) (string, error) {
	if file != "" {
		return file, nil
	}
	return Locate(dir).Newest()
}

// relative returns the path of a file as seen from dir.
func relative(dir, file string) string {
	folder, err := filepath.Rel(textfile.RealPath(dir), textfile.RealPath(filepath.Dir(file)))
	if err != nil {
		return file
	}
	return filepath.Join(folder, filepath.Base(file))
}
