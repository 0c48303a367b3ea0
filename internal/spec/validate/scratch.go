package validate

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// largeProject is the number of changes above which a validation keeps its store in a temporary file.
const largeProject = 1000

// withWorkspace gives use an empty store beside the tree's files. The store ends with the call. use may run twice.
func withWorkspace(
	ctx context.Context, p *project.Project, tree *history.Tree, use func(*workspace.Workspace) error,
) error {
	here := *p
	here.Main = tree.Root
	here.Here.Root = tree.Root
	// The files alone decide, whatever this clone has noted of reverts.
	options := here.Options(project.Access{})
	options.Present, options.Reverted = here.Present, nil
	useStore := func(s *store.Store) error { return use(workspace.New(&here, s)) }
	if tree.Size() > largeProject {
		// Where the file cannot be written, memory has to do.
		if dir, err := os.MkdirTemp("", "dotclaude-validate-"); err == nil {
			defer os.RemoveAll(dir)
			if err := inFile(ctx, filepath.Join(dir, "store.db"), options, useStore); !errors.Is(err, store.ErrDisk) {
				return err
			}
		}
	}
	s, err := store.InMemory(ctx, options)
	if err != nil {
		return err
	}
	defer s.Close()
	return useStore(s)
}

// inFile uses a store while it is being created, and then gives it up. So nothing waits for the disk.
func inFile(ctx context.Context, path string, options store.Options, use func(*store.Store) error) error {
	givenUp := errors.New("the store is not kept")
	var result error
	err := store.Create(ctx, path, options, func(s *store.Store) error {
		result = use(s)
		return givenUp
	})
	if errors.Is(err, givenUp) {
		return result
	}
	return err
}
