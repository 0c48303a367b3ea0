package main

import (
	"fmt"
	"sync"
	"time"
)

const (
	// claimTarget is how many times a bare fetch and push a claim on the team's remote may take.
	claimTarget = 2
	// fleetClaims is the number of claims that the clones of one measurement make between them.
	fleetClaims = 96
)

// timeTeam measures claims on a bare repository on the same disk.
func (b *bench) timeTeam() {
	const name = "`spec implement`, with a team"
	if !b.wants(name) {
		return
	}
	s := b.current
	ours, bare := s.timeOneClaim(b.rounds * 4)
	b.comparison(name).add(s, ours)
	ratio := ours.median() / bare.median()
	fmt.Printf("\n| After another clone's push | ms | Bare fetch and push (ms) | Ratio (target %d) |\n", claimTarget)
	fmt.Printf("|---|--:|--:|---|\n| %s | %.1f | %.1f | %.2f, %s |\n",
		name, ours.median(), bare.median(), ratio, verdict(ratio <= claimTarget))

	fmt.Printf("\n| Clones that claim at once | Claims per second | Slowest claim (ms) |\n|--:|--:|--:|\n")
	for _, clones := range []int{1, 4, 16} {
		perSecond, slowest := s.timeFleet(clones)
		fmt.Printf("| %d | %.1f | %d |\n", clones, perSecond, slowest.Milliseconds())
	}
}

// makeTeam makes <project>/origin, and the clones <project>/0 and so on, with a change of so many packages.
func (s *site) makeTeam(project string, clones, packages int) {
	first := project + "/0"
	s.write(first+"/.dotclaude/config.yaml", "team: origin\n")
	s.sh(first, `git init -q -b main && git init -q --bare -b main ../origin && git remote add origin ../origin
		dotclaude spec specify login --size large --verify true`)
	change := first + "/.dotclaude/spec/changes/login/"
	s.write(change+"requirements/login.md", requirementsText)
	s.sh(first, "dotclaude spec specify login")
	for n := range packages {
		id := fmt.Sprint("P", 1+n)
		s.write(change+"packages/"+id+".md", fmt.Sprintf(briefText, id))
	}
	s.sh(first, "dotclaude spec plan login && git add -A && git commit -qm Plan && git push -q origin main")
	for n := 1; n < clones; n++ {
		s.sh(project, `git clone -q origin $1 && dotclaude -C $1 sync`, fmt.Sprint(n))
	}
}

// timeOneClaim has two clones take turns, so that each fetch has something to bring. The yardstick does the same with
// a commit of the same ledger, and the making of that commit is not timed.
func (s *site) timeOneClaim(claims int) (ours, bare samples) {
	const project = "team"
	s.makeTeam(project, 2, claims)
	timed := func(clone, command string) float64 {
		return s.time(job{project: clone, commands: []string{command}, runs: 1})[0]
	}
	for n := range claims {
		clone := fmt.Sprint(project, "/", n%2)
		ours = append(ours, timed(clone, fmt.Sprint("dotclaude spec implement login/P", 1+n)))
		fetch := timed(clone, "git fetch -q --no-auto-gc origin +refs/bare/*:refs/bare/*")
		commit := s.sh(clone, `blob=$(git -C ../origin show refs/dotclaude/team:team.json | git hash-object -w --stdin)
			tree=$(printf '100644 blob %s\tteam.json\n' $blob | git mktree)
			git commit-tree -m Claim $tree $(git for-each-ref --format='-p %(objectname)' refs/bare)`)
		bare = append(bare, fetch+timed(clone, "git push -q origin "+commit+":refs/bare/team"))
	}
	return ours, bare
}

// timeFleet has each clone claim packages of its own, one after the other.
func (s *site) timeFleet(clones int) (perSecond float64, slowest time.Duration) {
	project := fmt.Sprint("fleet-", clones)
	s.makeTeam(project, clones, fleetClaims)
	var group sync.WaitGroup
	var mu sync.Mutex
	began := time.Now()
	for clone := range clones {
		group.Go(func() {
			for n := clone; n < fleetClaims; n += clones {
				start := time.Now()
				s.sh(fmt.Sprint(project, "/", clone), fmt.Sprint("dotclaude spec implement login/P", 1+n))
				mu.Lock()
				slowest = max(slowest, time.Since(start))
				mu.Unlock()
			}
		})
	}
	group.Wait()
	return fleetClaims / time.Since(began).Seconds(), slowest
}
