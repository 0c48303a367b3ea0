package permit

import (
	"dotclaude/internal/project"
	"dotclaude/store"
)

// Checks returns the commands that count as the project's tests: `prepare` and `proof.tests`, and the stored verify
// commands of a package and its change. They come from the change's home, where the agent cannot add to them.
// The package is the zero value for an agent that has none. The file is read each time, since a merge may change it.
func Checks(p *project.Project, pkg store.Package) ([]string, error) {
	config, _, err := project.ReadConfig(p.Home(pkg.Change)) // a key with a fault stays empty
	if err != nil {
		return nil, err
	}
	return []string{config.Prepare, config.Proof.Tests, pkg.Verify, pkg.Change.Verify}, nil
}
