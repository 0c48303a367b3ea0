package checkout

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/shell"
	"dotclaude/store"
)

// logsKept is how many logs of failed commands a repository keeps.
const logsKept = 20

// createLog makes the file for all that one command prints. Names start with the time, so they sort by age.
func createLog(p *project.Project, pkg store.Package) (*os.File, error) {
	dir := p.Private("logs")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	at := p.Now().UTC().Format("20060102-150405.000")
	return os.CreateTemp(dir, fmt.Sprintf("%s-%s-%s-*.log", at, pkg.Change.ID, pkg.ID))
}

// pruneLogs removes the oldest logs beside the one that was just written. What stays goes another time.
func pruneLogs(newest string) {
	dir := filepath.Dir(newest)
	logs, _ := os.ReadDir(dir)
	for _, log := range logs[:max(0, len(logs)-logsKept)] {
		if log.Name() != filepath.Base(newest) {
			_ = os.Remove(filepath.Join(dir, log.Name()))
		}
	}
}

// runLogged runs a command, and keeps its log if it fails.
func (c *commands) runLogged(ctx context.Context, command shell.Command) (shell.Result, error) {
	if c.unlogged {
		return shell.Run(ctx, command)
	}
	log, err := createLog(c.w.Project, c.Package)
	if err != nil {
		// An agent's sandbox may forbid the write, and the command matters more than its log.
		c.w.Log.Debug().Err(err).Msg("no log")
		return shell.Run(ctx, command)
	}
	defer log.Close()
	command.Live = log
	result, err := shell.Run(ctx, command)
	if err != nil || result.Exit == 0 {
		_ = os.Remove(log.Name()) // one that stays is pruned
		return result, err
	}
	c.log = log.Name()
	pruneLogs(c.log)
	return result, nil
}
