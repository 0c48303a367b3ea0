// Package team shares claims, names and numbers between clones, through one ref on the git remote that config.yaml
// names. Each update fetches the ref, edits it, and pushes it by compare-and-swap, so of several clones one wins.
//
// The ref only coordinates. History stays in the journals, and each clone can put its part of the ref back from its
// store. A claim names the event that records it, so whoever has that event in a package's history goes on with it.
package team

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// The refusals that are about the remote.
const (
	// CodeUnreachable is a remote that failed to answer a fetch.
	CodeUnreachable store.Code = "team-unreachable"
	// CodeRejected is a remote that answers, and turns a push down.
	CodeRejected store.Code = "team-rejected"
	// CodeUnreadable is a ref that this release cannot use.
	CodeUnreadable store.Code = "team-unreadable"
	// CodeNoTeam is a command that needs the remote, in a project without a team or with --offline.
	CodeNoTeam store.Code = "no-team"
)

// Team is one clone's way to the others. In a project without a team, its methods only record what they are handed.
type Team struct {
	p      *project.Project
	store  *store.Store
	config project.Config
	// gitSettings, if set, waits for a listing that is under way.
	gitSettings func() ([]string, error)
}

// Of returns the project's team. It does not use the network.
func Of(p *project.Project, s *store.Store) (*Team, error) {
	config, faults, err := project.ReadConfig(p.Main)
	t := &Team{p: p, store: s, config: config}
	if err != nil || config.Team.Remote != "" {
		return t, err
	}
	// To go on alone because of a fault in the file would look like success.
	if len(faults) > 0 && mayNameTeam(p.Path(project.ConfigFile)) {
		fault := faults[0]
		return t, store.Refuse(store.CodeBadFile.At(fault.File, fault.Line, fault.Cause, "mend "+project.ConfigFile))
	}
	return t, nil
}

// mayNameTeam reports whether a line of a config.yaml that has faults, and may be no text, starts with that key.
func mayNameTeam(path string) bool {
	content, err := textfile.ReadBytes(path, project.ConfigLimit)
	if err != nil {
		return true
	}
	text := strings.NewReplacer("\x00", "", "\r", "\n").Replace(strings.ToLower(string(content)))
	// The key may be misspelt, quoted or without its colon. Indented or in a list it must look like a key, since
	// paths such as teams.json stand there too.
	const atTheMargin = `[^#a-z\s-]*team`
	const anywhere = `[^#a-z\n]*team[\w-]*(\.remote)?["']?([ \t]*[:=]|[ \t]+[^\s#])`
	return regexp.MustCompile(`(?m)^(` + atTheMargin + `|` + anywhere + `)`).MatchString(text)
}

// Remote returns the name of the team's remote, or "" if the project has no team.
func (t *Team) Remote() string { return t.config.Team.Remote }

// Online reports whether moves go through the remote.
func (t *Team) Online() bool { return t.Remote() != "" && !t.p.IsOffline() }

// CheckOnline refuses a command that cannot do without the remote.
func (t *Team) CheckOnline(command string) error {
	switch {
	case t.Remote() == "":
		return CodeNoTeam.Refuse(command+" needs a team, and config.yaml names none",
			"add the line `team: origin` to .dotclaude/config.yaml, commit it and push")
	case !t.Online():
		return CodeNoTeam.Refuse(command+" needs the team's remote", "leave out --offline and DOTCLAUDE_OFFLINE")
	}
	return nil
}

// cloneID tells this clone from every other. It is a digest of the clone's place too, since a copied folder or a
// machine's image has the same random part. The caller has the team's lock.
func (t *Team) cloneID() (string, error) {
	file := t.p.Private("clone")
	random, err := textfile.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		random = []byte(rand.Text())
		err = textfile.Replace(file, random)
	}
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(fmt.Appendf(random, "\n%s\n%s", machine(), textfile.RealPath(t.p.Here.CommonDir)))
	return hex.EncodeToString(digest[:8]), nil
}

func machine() string {
	name, _ := os.Hostname() // it is only shown
	return name
}

// Check refuses a team whose remote this clone lacks.
func (t *Team) Check(ctx context.Context) error {
	if t.Remote() == "" {
		return nil
	}
	_, err := t.connection(ctx)
	return err
}
