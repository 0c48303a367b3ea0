// Package sandbox knows what Claude Code's sandbox does to a shell command, and how to say so. It lifts no limit.
package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Active reports whether this process runs in the sandbox. Hooks never do.
func Active(getenv func(string) string) bool { return getenv("SANDBOX_RUNTIME") != "" }

// Outside returns the cure for a command that cannot work in the sandbox.
func Outside(command string) string {
	return "ask the user to run this in a terminal of their own, outside Claude Code: " + command
}

// Protects reports whether a sandboxed command is kept from writing, making or removing the file.
func Protects(path string) bool {
	info, err := os.Lstat(path)
	isLinkOrMissing := err != nil || info.Mode()&fs.ModeSymlink != 0
	if isLinkOrMissing {
		parent := filepath.Dir(path)
		return parent != path && Protects(parent)
	}
	if isPlaceholder(path, info) {
		return true
	}
	const writable = 2 // W_OK of access(2)
	err = syscall.Access(path, writable)
	// Linux mounts the path read-only, and macOS denies the call. The file's own mode gives EACCES.
	return errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EPERM)
}

// IsPlaceholder reports whether the path is only what the sandbox puts at a protected name that has no file.
func IsPlaceholder(path string) bool {
	if !hasProtectedName(path) {
		return false
	}
	info, err := os.Lstat(path)
	return err == nil && isPlaceholder(path, info)
}

// isPlaceholder knows both looks of one. The command for which it was made sees /dev/null. While that command runs,
// all other processes see the empty read-only file that /dev/null is mounted on.
func isPlaceholder(path string, info fs.FileInfo) bool {
	isDevice := info.Mode()&fs.ModeCharDevice != 0
	isMountPoint := info.Mode().IsRegular() && info.Size() == 0 && info.Mode().Perm()&0o222 == 0
	return hasProtectedName(path) && (isDevice || isMountPoint)
}

// hasProtectedName fits the names of all placeholders, such as .mcp.json and .claude/skills. The host's own list
// grows from version to version.
func hasProtectedName(path string) bool {
	return strings.HasPrefix(filepath.Base(path), ".") || filepath.Base(filepath.Dir(path)) == ".claude"
}

// Protected returns those of the paths below root that the sandbox protects.
func Protected(root string, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !Protects(filepath.Join(root, path))
	})
}
