package textfile

import (
	"os"
	"path/filepath"
	"strings"
)

// Exists reports whether anything is at the path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether the path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// RealPath follows the symlinks in the part of an absolute path that exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(RealPath(parent), filepath.Base(path))
}

// JoinRelative joins a relative path to dir, and returns an absolute one as it is.
func JoinRelative(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// IsWithin reports whether a path is the folder, or lies in it. It compares the text, so both must be clean.
func IsWithin(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

// SamePlace reports whether two paths lead to one file or folder. Even without symlinks, one can have several paths:
// macOS ignores case and the form of accents, and Linux has bind mounts.
func SamePlace(a, b string) bool {
	if a == b {
		return true
	}
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
