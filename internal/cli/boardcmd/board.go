// Package boardcmd is `dotclaude board`.
package boardcmd

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"dotclaude/internal/board"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
	"dotclaude/internal/text/phrase"
)

const defaultPort = 7417

type options struct {
	port int
	open bool
	// export says that --export was given, and file is its value.
	export bool
	file   string
}

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:   "board",
		Short: "Watch the changes, packages and agents in a browser",
		Long: "Serves pages that follow the store, on 127.0.0.1 only, until you press Ctrl-C. They only read.\n" +
			"With --export it writes the overview and the open changes to one HTML file instead.",
		Example: "  dotclaude board --open\n  dotclaude board --port 0 --json\n  dotclaude board --export board.html",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.export = cmd.Flags().Changed("export")
			env.UseHooksCap()
			return run(cmd.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&opts.port, "port", defaultPort, "listen on port `N`, or for 0 on any free one")
	flags.BoolVar(&opts.open, "open", false, "open the board, or the exported file, in a browser")
	command.OutputFlag(cmd, &opts.file, "export",
		"write one self-contained HTML `FILE` (- for stdout), and serve nothing")
	cmd.MarkFlagsMutuallyExclusive("port", "export")
	return cmd
}

func run(ctx context.Context, env *command.Env, opts options) error {
	switch {
	case opts.port < 0 || opts.port > 65535:
		return input.Errorf("--port %d: a port is from 1 to 65535, or 0 for any free one", opts.port)
	case !opts.export:
		return serve(ctx, env, opts.port, opts.open)
	case opts.file == "":
		return input.Errorf("--export needs a file's name")
	case env.IsStdout(opts.file) && (opts.open || env.JSON):
		return input.Errorf("--export %s prints the page, so it goes with neither --open nor --json", opts.file)
	}
	return export(ctx, env, opts.file, opts.open)
}

func serve(ctx context.Context, env *command.Env, port int, open bool) error {
	reader := func(ctx context.Context, read func(*workspace.Workspace) error) error {
		return env.WithWorkspace(ctx, command.Read, read)
	}
	listener, err := board.Listen(port)
	if err != nil {
		return err
	}
	defer listener.Close()
	// A folder that is no project, or a store that cannot be read, is reported here and not in the browser.
	if err := reader(ctx, func(*workspace.Workspace) error { return nil }); err != nil {
		return err
	}
	url := "http://" + listener.Addr().String() + "/"
	err = env.Print(map[string]string{"url": url}, func(p *command.Printer) {
		p.Line("The board is at %s (Ctrl-C ends it)", url)
	})
	if err != nil {
		return err
	}
	if open {
		go browse(env, url)
	}
	return board.Serve(ctx, listener, reader)
}

func export(ctx context.Context, env *command.Env, file string, open bool) error {
	var html string
	var changes int
	err := env.WithWorkspace(ctx, command.Read, func(w *workspace.Workspace) (err error) {
		html, changes, err = board.Export(ctx, w)
		return err
	})
	if err != nil {
		return err
	}
	if env.IsStdout(file) {
		_, err := fmt.Fprint(env.Out, html)
		return err
	}
	if err := textfile.Output(ctx, env.Path(file), []byte(html)); err != nil {
		return err
	}
	if open {
		defer browse(env, env.Path(file))
	}
	return env.Print(map[string]any{"file": env.Path(file), "changes": changes}, func(p *command.Printer) {
		p.Line("Wrote %s, with the overview and %s.", file, phrase.Count(changes, "open change"))
	})
}

func browse(env *command.Env, target string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	opener = cmp.Or(env.Getenv("BROWSER"), opener)
	if err := exec.Command(opener, target).Run(); err != nil {
		env.Warn(fmt.Sprintf("no browser was opened (%v); open %s yourself, or set BROWSER", err, target))
	}
}
