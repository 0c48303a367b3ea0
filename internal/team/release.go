package team

import (
	"context"
	"fmt"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// Release frees the claim on a package, whoever has it, and returns it as it was. The name is <change>/<P>, or <P> if
// only one claim can be meant. This clone need not know the change.
func (t *Team) Release(ctx context.Context, name, note string) (released Seen, err error) {
	if err := t.CheckOnline("`team release`"); err != nil {
		return Seen{}, err
	}
	err = t.inSession(ctx, func(s *session) error {
		return s.update(ctx, "Release a claim", func() error {
			claim, err := s.claimNamed(name)
			switch {
			case err == nil:
				released = claim
				s.end(claim.Claim, Free, note)
			case released.Event != "":
				return nil // the last push did it, or another clone
			}
			return err
		})
	})
	return released, err
}

func (s *session) claimNamed(name string) (Seen, error) {
	named := lists.Filter(s.news.Claims, func(c Seen) bool {
		return c.State != Free && (strings.EqualFold(c.Ref(), name) || strings.EqualFold(c.Package, name))
	})
	// Each finished change has a done P1.
	if held := lists.Filter(named, func(c Seen) bool { return c.State == Doing }); len(held) > 0 {
		named = held
	}
	refs := lists.Map(named, Seen.Ref)
	switch {
	case len(named) == 0:
		return Seen{}, store.CodeUnknownPackage.Refuse(
			fmt.Sprintf("nobody has a claim on %q", name), "name one that `dotclaude team` lists")
	case len(named) > 1 && !strings.Contains(name, "/"):
		return Seen{}, store.CodeAmbiguous.Refuse(
			fmt.Sprintf("more than one claim is on a package %s: %s", name, phrase.List(refs)),
			"name one in full, such as "+refs[0])
	}
	return named[0], nil
}
