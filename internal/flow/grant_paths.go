package flow

import (
	"path"
	"path/filepath"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
)

// ownedPaths returns the request's paths as a brief has them. root is that of the checkout that they were typed in.
func (r GrantRequest) ownedPaths(root string) ([]string, error) {
	folder, err := subfolder(root, r.Dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, typed := range r.Paths {
		owned, err := fromRoot(root, folder, strings.TrimSpace(typed))
		if err != nil {
			return nil, err
		}
		if fault := specfile.OwnedPathFault(owned); fault != "" {
			return nil, input.Errorf("%s", fault)
		}
		paths = append(paths, specfile.CleanOwnedPath(owned))
	}
	return paths, nil
}

// subfolder returns dir relative to root, whatever links lead to either.
func subfolder(root, dir string) (string, error) {
	if dir == "" {
		return ".", nil
	}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return "", err
	}
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	return filepath.Rel(root, dir)
}

// fromRoot resolves a path that was typed in a folder. A shell completes it from there, but a refusal prints it from
// the root, so without a leading ./ or ../ it is the one of which more exists.
func fromRoot(root, folder, typed string) (string, error) {
	if folder == "." || path.IsAbs(typed) || strings.HasPrefix(typed, "~/") {
		return typed, nil
	}
	local := path.Join(folder, typed)
	if strings.HasSuffix(typed, "/") {
		local += "/"
	}
	first, _, _ := strings.Cut(typed, "/")
	here, atRoot := existingDepth(filepath.Join(root, folder), typed), existingDepth(root, typed)
	switch {
	case first == "." || first == ".." || here > atRoot:
		return local, nil
	case atRoot > here:
		return typed, nil
	}
	up := strings.Repeat("../", strings.Count(folder, "/")+1)
	return "", input.Errorf("%s may be in %s or at the repository's root; write ./%[1]s or %[3]s%[1]s",
		typed, folder, up)
}

// existingDepth counts the leading names of a relative path that exist below dir.
func existingDepth(dir, relative string) int {
	depth := 0
	for name := range strings.SplitSeq(path.Clean(relative), "/") {
		dir = filepath.Join(dir, name)
		if !textfile.Exists(dir) {
			break
		}
		depth++
	}
	return depth
}
