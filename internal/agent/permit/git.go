package permit

import (
	"slices"
	"strings"
)

// readingVerbs are the permitted verbs that change nothing.
const readingVerbs = "diff log show status rev-parse ls-files merge-base blame grep branch"

// git permits the verbs that read, or change only the worktree's own files, index and branch.
// A user's rule for `git commit` would not see a call with an option before the verb, so it permits none, not even -C.
// The exception is --no-pager before a verb that only reads.
func (s *script) git(dir string, args []string) bool {
	if len(args) > 1 && args[0] == "--no-pager" && listed("diff log show status blame grep branch", args[1]) {
		args = args[1:]
		s.effects.Synonyms = append(s.effects.Synonyms, "git "+strings.Join(args, " "))
	}
	if len(args) == 0 {
		return false
	}
	verb := args[0]
	known, ok := gitOptions(verb)
	if !ok || s.agent.ReadOnly && !listed(readingVerbs, verb) {
		return false
	}
	parsed, ok := known.parse(args[1:])
	// A revision passes for a path in the worktree.
	if !ok || !s.read(dir, slices.Concat(parsed.operands, parsed.files)...) {
		return false
	}
	call := gitCall{root: s.agent.Worktree, dir: dir, verb: verb, args: args[1:], parsed: parsed}
	s.effects.UnnamedReads = append(s.effects.UnnamedReads, call.reads()...)
	s.effects.UnnamedWrites = append(s.effects.UnnamedWrites, call.writes()...)
	switch verb {
	case "diff", "show":
		return s.readBelow(filesBelow, dir, call.storedPaths()...)
	case "branch":
		return len(parsed.operands) == 0
	case "checkout":
		// Without paths after "--" it may switch to another branch.
		dashes := slices.Index(args, "--")
		if dashes >= 0 {
			return dashes < len(args)-1 && s.gitWrites(dir, args[dashes+1:])
		}
		return parsed.has("--ours", "--theirs") && s.gitWrites(dir, parsed.operands)
	case "mv":
		return s.readBelow(filesBelow, dir, parsed.operands...) && s.gitWrites(dir, parsed.operands)
	case "restore", "rm":
		return s.gitWrites(dir, parsed.operands)
	}
	return true
}

// gitWrites is write for paths that git changes. git leaves .git alone, so "." is one of them.
func (s *script) gitWrites(dir string, paths []string) bool {
	for _, path := range paths {
		isPattern := strings.HasPrefix(path, ":") || strings.ContainsAny(path, `*?[\`)
		switch {
		case path == ".":
			s.effects.Writes = append(s.effects.Writes, dir)
		case isPattern, !s.write(dir, path):
			return false
		}
	}
	return true
}

// gitOptions returns the options of a permitted verb. rebase is none, since it can move other branches.
func gitOptions(verb string) (options, bool) {
	switch verb {
	case "diff", "log", "show":
		return options{
			flags: "-N -p -s -w -M -R -z -U0 -U1 -U2 -U3 -U5 -U10 --unified --patch --no-patch --stat --shortstat " +
				"--numstat --summary --name-only --name-status --cached --staged --check --quiet --exit-code " +
				"--word-diff --color --no-color --no-ext-diff --merge-base --oneline --graph --decorate --all " +
				"--format --pretty --abbrev-commit --reverse --first-parent --merges --no-merges --follow",
			texts: "-n -S -G --max-count --grep --author --since --date --diff-filter",
		}, true
	case "status":
		return options{flags: "-s -b -u -uall -uno --short --branch --porcelain --untracked-files --ignored"}, true
	case "rev-parse":
		return options{flags: "-q --short --verify --abbrev-ref --show-toplevel --git-dir --git-common-dir"}, true
	case "ls-files":
		return options{flags: "-m -o -u -s --modified --others --unmerged --exclude-standard"}, true
	case "merge-base":
		return options{flags: "--is-ancestor"}, true
	case "blame":
		return options{flags: "-w -s", texts: "-L"}, true
	case "grep":
		return options{flags: "-n -i -l -w -c -E -F", texts: "-e -A -B -C"}, true
	case "branch":
		return options{flags: "-a -v --show-current"}, true
	case "add":
		return options{flags: "-A -u -v --all --update --intent-to-add"}, true
	case "commit":
		// Not --no-verify: the user's hooks are theirs to skip.
		return options{
			flags: "-a -q -s --all --quiet --signoff --amend --no-edit --allow-empty",
			texts: "-m --message --trailer",
			files: "-F --file",
		}, true
	case "merge":
		return options{
			flags: "-q --quiet --no-edit --ff --no-ff --ff-only --no-commit --abort --continue",
			texts: "-m",
		}, true
	case "cherry-pick", "revert":
		return options{flags: "-n --no-commit --no-edit --abort --continue"}, true
	case "reset":
		return options{flags: "-q --quiet --soft --mixed --hard"}, true
	case "checkout":
		return options{flags: "-q --ours --theirs"}, true
	case "restore":
		return options{flags: "-S -W --staged --worktree --ours --theirs", files: "-s --source"}, true
	case "rm":
		return options{flags: "-r -f -q --cached"}, true
	case "mv":
		return options{flags: "-f"}, true
	}
	return options{}, false
}
