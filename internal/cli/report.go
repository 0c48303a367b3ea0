package cli

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/sandbox"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// The exit codes.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// report prints a command's error, if it has one, and returns its exit code.
func report(env *command.Env, cmd *cobra.Command, err error) int {
	if err == nil {
		return exitOK
	}
	if errors.Is(err, command.ErrReported) {
		return exitFailed
	}
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		_, printed := errors.AsType[command.PrintedError](err)
		if env.JSON && !printed {
			_ = env.PrintJSON(refused) // the reasons also go to stderr, below
		}
		env.Notice(func(p *command.Printer) { printReasons(p, refused.Reasons) })
		return exitFailed
	}
	if _, ok := errors.AsType[*input.Error](err); ok {
		env.Notice(func(p *command.Printer) {
			printError(p, err)
			p.Line("See `%s --help`.", cmd.CommandPath())
		})
		return exitUsage
	}
	if sandbox.Active(env.Getenv) && errors.Is(err, store.ErrReadOnly) {
		// The store's own words advise chmod.
		err = fmt.Errorf("write %s: %w", project.StoreFile, syscall.EROFS)
	}
	env.Notice(func(p *command.Printer) {
		printError(p, err)
		if sandbox.DeniedWrite(env.Getenv, err) {
			printSandboxAdvice(p)
			return
		}
		printDiskAdvice(p, err)
	})
	return exitFailed
}

func printReasons(p *command.Printer, reasons []store.Refusal) {
	for _, reason := range reasons {
		p.Line("%s %s", p.Paint(command.Red, "refused ("+reason.Code+"):"), reason.Message)
		if reason.Fix != "" {
			p.Line("  fix: %s", reason.Fix)
		}
	}
}

func printError(p *command.Printer, err error) { p.Block("", "dotclaude: "+err.Error()) }

func printSandboxAdvice(p *command.Printer) {
	p.Line("Claude Code's sandbox forbids this write. It protects Claude Code's and git's settings, " +
		"and all outside the folder in which the session started.")
	p.Line("Ask the user to run the command in a terminal of their own. " +
		"If the session started in a subfolder or a linked worktree, start it in the main checkout's root.")
}

func printDiskAdvice(p *command.Printer, err error) {
	switch {
	case textfile.IsDenied(err):
		p.Line("Give yourself read and write permission there (`chmod u+rw`), and run the command again.")
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		p.Line("The disk is full. Free some space, and run the command again.")
	}
}
