# shellcheck shell=sh source-path=SCRIPTDIR
# Takes a project through every move and most refusals, so that the fields that are left out when empty appear too.
# Each release and this build run it, so it uses only what the oldest release has.
# shellcheck source=helpers.sh
. "$(dirname "$0")/helpers.sh"

git init -q -b main shop
cd shop || exit
commit . README 'A shop.'
ok init
save
git clone -q . ../colleague
as_colleague ok init
snapshot empty

# The gates of specify and plan.
ok spec specify login --size large
refused open-question spec specify login
requirements login
refused no-requirements spec specify login
requirements login 1 2 3
refused no-verify spec specify login
edit $changes/login/change.md 's/^verify:.*/verify: test -f README/'
refused wrong-state spec plan login
ok spec specify login
brief login P1 'satisfies: [REQ-1, REQ-9]' 'deps: [P2, P7]' 'verify: true'
brief login P2 'satisfies: [REQ-2]' 'deps: [P1]' 'verify: true'
refused unknown-dep spec plan login
refused dep-cycle spec validate login
brief login P1 'satisfies: [REQ-1]' 'owns: [src]' 'verify: true'
brief login P2 'satisfies: [REQ-2, REQ-3]' 'owns: [src/form]' 'verify: true'
refused owns-overlap spec plan login
brief login P2 'colour: red'
refused bad-file spec plan login
brief login P1 'title: Hash passwords' 'satisfies: [REQ-1]' 'owns: [src/hash]' \
  'verify: cat src/hash; grep -q salt src/hash'
brief login P2 'title: 登录 form' 'satisfies: [REQ-2]' 'owns: [src/form]' 'verify: true'
brief login P3 'title: Sessions' 'satisfies: [REQ-2]' 'wave: 2' 'deps: [P1, P2]' 'owns: [src/]' 'verify: true | cat'
brief login P4 'satisfies: [REQ-3]' 'owns: [docs]' 'verify: true' 'agent: debugger'
ok spec plan login
ok spec plan login
share

# An agent's work fails its verify, and is rejected once.
refused unknown-change spec implement nothing/P1
refused unknown-package spec implement login/P9
refused dep-open spec implement login/P3
refused wrong-state spec verify login/P1
exits 2 spec review login/P1 perhaps
exits 2 spec specify 'not an id'
sample 16
worktree hash
start_agent first implementer login/P1 "$site/hash"
refused no-commits spec verify login/P1 --in ../hash
commit ../hash src/hash plain
end_agent first "$site/hash"
refused already-started spec implement login/P1
refused linked-worktree -C ../hash spec block login/P1 --note waiting
refused verify-failed spec verify login/P1 --in ../hash
snapshot failed
refused needs-decision spec implement login/P1
ok spec implement login/P1 --decision fix-code --note 'The salt is missing.'
write ../hash/src/hash 'not committed'
refused dirty-worktree spec verify login/P1
commit ../hash src/hash salt
ok spec verify login/P1 --dry-run
ok spec verify login/P1
start_agent second reviewer login/P1 "$PWD"
end_agent second "$PWD"
refused needs-finding spec review login/P1 reject
ok spec review login/P1 reject --finding 'The salt is fixed.' --finding 'No test covers it.' --decision fix-code

# A merge meets a conflict.
ok spec implement login/P2
worktree form
commit ../form src/form theirs
commit ../form stray 'not owned'
refused outside-owns spec verify login/P2 --in ../form
git -C ../form reset -q --hard HEAD~1
ok spec verify login/P2 --in ../form
ok spec review login/P2 approve
commit . src/form ours
refused merge-conflict spec merge login/P2
ok spec block login/P4 --note 'Waiting for the key.'
refused needs-note spec implement login/P4
refused package-open spec accept login
snapshot rework
share

# Both are mended, and the change reaches the archive with one requirement undelivered.
git -C ../form merge -q -X ours --no-edit main
ok spec verify login/P2
ok spec review login/P2 approve
ok spec merge login/P2 form
commit ../hash src/hash 'random salt'
ok spec verify login/P1
commit ../hash src/hash 'long random salt'
refused commit-moved spec review login/P1 approve
ok spec verify login/P1
ok spec review login/P1 approve --finding 'The salt could be longer.'
ok spec merge login/P1
commit . src/session 'committed before the claim'
ok spec implement login/P3 --from HEAD~1
commit . NOTES 'Not owned by any package.'
ok spec verify login/P3
ok spec review login/P3 approve
ok spec merge login/P3
ok spec drop login/P4 --reason 'The key never came.'
ok spec accept login
ok spec diff login
ok spec archive login
refused duplicate-change spec specify login
share

# A trivial change goes all the way between two snapshots, so its durations are final wherever it is read.
ok spec specify greeting --size trivial --verify true
edit $changes/greeting/change.md 's/^\[NEEDS.*/The shop says hello./'
ok spec specify greeting
finish greeting/P1 greeting
ok spec accept greeting
ok spec archive greeting

# Three changes amend one requirement, and one of them retires another.
ok spec specify shorter --verify true
refused unknown-requirement spec amend shorter REQ-99
ok spec amend shorter REQ-1
ok spec amend shorter REQ-2 --remove --reason 'Replaced by passkeys.'
edit $changes/shorter/requirements/login.md 's/^Text 1\./Shorter text 1./'
ok spec specify shorter
ok spec specify logging --verify true
ok spec amend logging REQ-1
printf 'Each login is logged.\n' >>$changes/logging/requirements/login.md
ok spec specify logging
ok spec specify stricter --verify true
ok spec amend stricter REQ-1
edit $changes/stricter/requirements/login.md 's/^Text 1\./Stricter text 1./'
ok spec specify stricter
refused ambiguous spec implement P1
finish logging/P1 log
ok spec accept logging
finish shorter/P1 timeout
ok spec accept shorter
snapshot amendments
ok spec archive shorter
refused stale-base spec archive logging
ok spec amend logging --rebase
ok spec archive logging
refused merge-conflict spec amend stricter --rebase
edit $changes/stricter/requirements/login.md '/^[<=>]/d'
ok spec drop stricter --reason 'Superseded.'

# A revision, a rename, and a package in each state.
draft billing large 10 11
ok spec specify billing
for number in 1 2 3 4 5 6 7; do
  brief billing P$number "title: Part $number" 'satisfies: [REQ-10, REQ-11]' "owns: [billing/$number]" 'verify: true'
done
ok spec plan billing
edit $changes/billing/requirements/billing.md 's/^Text 11\./Better text 11./'
refused spec-changed spec implement billing/P1
brief billing P8 'satisfies: [REQ-11]' 'wave: 2' 'deps: [P4]' 'owns: [billing/8]' 'verify: true'
ok spec implement billing/P1 --decision revise-spec
ok spec block billing/P1 --note 'Waiting for the tax rates.'
ok spec rename billing invoices
finish invoices/P2 billing/2
ok spec drop invoices/P3 --reason 'Covered by P2.'
for number in 5 6; do
  ok spec implement invoices/P$number
  worktree part$number
  commit ../part$number billing/$number work
  ok spec verify invoices/P$number --in ../part$number
done
ok spec review invoices/P6 approve
worktree part4
start_agent third implementer invoices/P4 "$site/part4"

# A path that another change holds, a change with nothing delivered, and one that lives in a worktree.
draft refunds large 12
ok spec specify refunds
brief refunds P1 'satisfies: [REQ-12]' 'owns: [billing]' 'verify: true'
ok spec plan refunds
refused owns-busy spec implement refunds/P1
ok spec specify typo --size trivial --verify true
edit $changes/typo/change.md 's/^\[NEEDS.*/It is spelled right./'
ok spec specify typo
ok spec drop typo/P1 --reason 'It was right.'
refused nothing-delivered spec accept typo
worktree aside
ok -C ../aside spec specify aside --here --capability login --verify true

# Two clones pick one requirement number.
share
draft search medium 20
ok spec specify search
as_colleague draft export medium 20
as_colleague ok spec specify export
as_colleague finish export/P1 export
as_colleague ok spec accept export
as_colleague ok spec archive export
as_colleague ok spec specify columns --verify true
as_colleague ok spec amend columns REQ-20
as_colleague save
pull colleague
refused duplicate-requirement spec validate
ok spec renumber export
share

# An import brings history that passed no gate.
write openspec/project.md '# Project'
write openspec/specs/mail/spec.md '## Requirements' '### Requirement: Sent' 'Mail is sent.'
for folder in retry archive/2025-01-02-mail; do
  write openspec/changes/$folder/proposal.md '## Why' 'Mail gets lost.'
  write openspec/changes/$folder/tasks.md '- [x] 1.1 Retry' '- [ ] 1.2 Log'
  write openspec/changes/$folder/specs/mail/spec.md \
    '## MODIFIED Requirements' '### Requirement: Sent' 'It is sent twice.'
done
ok import openspec --dry-run
ok import openspec --verify true

# Skills.
for skill in release deploy unused; do
  write ../draft.md --- "description: Does the $skill. Use when asked." --- \
    '' '## Verification' '' '~~~sh' 'cat README' '~~~'
  ok skill create $skill <../draft.md
done
refused name-taken skill create release <../draft.md
refused bad-name skill create Bad_Name <../draft.md
ok skill edit release <../draft.md
edit ../draft.md 's/cat README/false/'
refused verify-failed skill create broken <../draft.md
ok skill load release
ok skill outcome release success
ok skill outcome deploy failure
ok skill verify release
ok skill pin deploy
refused pinned skill archive deploy
ok skill pin release
ok skill unpin release
ok skill archive unused
ok skill restore unused
ok skill archive unused
refused unknown-skill skill load nothing
ok skill starters --project systematic-debugging
rm -r .claude/skills/systematic-debugging # its text may differ between builds
write "$HOME/.claude/skills/personal/SKILL.md" 'It has no front matter.'
ok skill curate

# Rules, a handoff and the host's settings.
write .claude/rules/always.md 'Write tests.'
write .claude/rules/source.md --- 'paths: ["src/**", "nothing/**"]' --- 'Validate input.'
write .claude/rules/cursor.md --- 'globs: "*.ts"' --- 'Be brief.'
ok handoff path
handoff=.dotclaude/handoff/handoff-20260102T030405Z.md
write $handoff '## Goal' 'Send invoices.'
refused incomplete-handoff handoff check $handoff
write $handoff '## Goal' 'Send invoices.' '## Constraints' None '## State' 'Half done.' \
  '## Next step' 'Review P5.' '## Ruled out' None
write .claude/settings.local.json '{"statusLine":{"type":"command","command":"echo mine"}}'
ok setup settings --scope local --apply
ok setup settings --scope local --remove
ok setup settings --scope project --apply
ok setup settings --scope project --remove
ok install --dir ../plugin
ok board --export ../board.html

# A backup, and the usage limit reached.
ok backup
ok restore
ok sync
sample 100
ok statusline --then 'echo mine' <../payload.json
share

# A package that is done by a journal line that passed no gate.
draft legacy medium 30
ok spec specify legacy
ok spec implement legacy/P1
for journal in .dotclaude/spec/journal/legacy-*; do
  echo '{"package":"P1","state":"done"}' >>"$journal"
done
ok sync
ok spec accept legacy

# A change whose folder is not checked out, one that was edited after its gate, and some damaged files.
save
git switch -q -c experiment
draft cache medium 40
save
git switch -q main
edit $changes/search/requirements/search.md 's/^Text 20\./Other text 20./'
edit $changes/refunds/change.md 's/^kind: change/kind: [/'
printf '\377\000' >.dotclaude/spec/specs/mail.md
for journal in .dotclaude/spec/journal/refunds-*; do
  echo '{"package":"P1","state":"unheard-of"}' >>"$journal"
done
snapshot end
git checkout -q .

# Two clones move one package differently. No snapshot follows, since the first release orders such events at random.
share
ok spec block invoices/P7 --note 'Waiting for the design.'
as_colleague ok spec drop invoices/P7 --reason 'Not needed.'
as_colleague save
save
git pull -q --no-rebase --no-edit ../colleague main
refused unsynced spec implement invoices/P7
pull colleague
share

# The colleague's dotclaude reads the whole history from the journals alone.
as_colleague ok doctor
as_colleague ok restore --from-files
as_colleague show_states
as_colleague ok spec list --all
