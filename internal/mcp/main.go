package mcp

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"os/user"
	"path/filepath"
	"syscall"
)

// version is set by the linker.
var version = "dev"

// Main serves the process's stdin and stdout, and returns the exit code.
func Main() int {
	flags := flag.NewFlagSet("dotclaude-mcp", flag.ContinueOnError)
	dir := flags.String("C", ".", "run as if started in `DIR`")
	showVersion := flags.Bool("version", false, "print the version")
	err := flags.Parse(os.Args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case *showVersion:
		fmt.Println("dotclaude-mcp version", version)
		return 0
	case flags.NArg() > 0:
		return fail(2, fmt.Errorf("unknown argument %q", flags.Arg(0)))
	}
	absolute, err := filepath.Abs(*dir)
	if err != nil {
		return fail(1, fmt.Errorf("find the current folder: %w", err))
	}
	if info, err := os.Stat(absolute); err != nil || !info.IsDir() {
		return fail(2, fmt.Errorf("-C %s: no such folder", absolute))
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process
	// A write to a host that is gone then fails, and the jobs end in good order.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if err := serve(ctx, absolute, getenv, os.Stdin, os.Stdout); err != nil {
		return fail(1, err)
	}
	return 0
}

func fail(code int, err error) int {
	fmt.Fprintln(os.Stderr, "dotclaude-mcp:", err)
	return code
}

// getenv makes up for a host that withholds the login name, under which moves are recorded.
func getenv(name string) string {
	value := os.Getenv(name)
	if value != "" || name != "LOGNAME" {
		return value
	}
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.Username
}
