#!/bin/sh
# Takes a small Go program through a large change by hand and through another unattended, in a temporary repository.
# The files that people or agents would write are copied from testdata/.
# Set DEMO_DIR to a new folder to keep the project there.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
files=$here/testdata
PATH=$here/../bin:$PATH

if [ -n "${DEMO_DIR:-}" ]; then
  mkdir "$DEMO_DIR"
  top=$DEMO_DIR
else
  top=$(mktemp -d)
  trap 'rm -rf "$top"' EXIT
fi
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GOWORK=off
export GIT_AUTHOR_NAME=demo GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_NAME=demo GIT_COMMITTER_EMAIL=demo@example.com

say() { printf '\n# %s\n' "$1"; }

# expect STATUS COMMAND prints the command, runs it, and stops the demo if it ends otherwise.
expect() {
  printf '$ %s\n' "$2"
  status=0
  eval "$2" 2>&1 || status=$?
  [ "$status" = "$1" ] || { echo "demo: exit $status, expected $1" >&2; exit 1; }
}
run() { expect 0 "$1"; }
refused() { expect 1 "$1"; }

# write STAGE DIR MESSAGE stands in for whoever does the work.
write() {
  cp -R "$files/$1/." "$2"
  run "git -C $2 add -A && git -C $2 commit -qm '$3'"
}

mkdir "$top/wordfreq"
cd "$top/wordfreq"
git init -q -b main
write start . 'Start wordfreq' >/dev/null

say "Once for a project: find out how it runs its tests."
run "dotclaude init --detect"

say "Specify. The templates hold an open question, so the gate refuses them."
run "dotclaude spec specify top-words --size large --verify 'go vet ./...'"
refused "dotclaude spec specify top-words"

say "With three requirements written it passes. Plan checks the three briefs."
cp -R "$files/spec/." .dotclaude/spec/changes/top-words
run "dotclaude spec specify top-words"
run "dotclaude spec plan top-words"
run "git add -A && git commit -qm 'Plan top-words'"
run "dotclaude spec deps"

say "P1 and P2 own different paths, so they run side by side, each in a worktree. P3 has to wait."
run "dotclaude spec ready"
run "dotclaude spec implement P1 && git worktree add -q -b p1 ../p1"
run "dotclaude spec implement P2 && git worktree add -q -b p2 ../p2"
refused "dotclaude spec implement P3"
write p1-first ../p1 'Split text into words'
write p2-first ../p2 'Rank words'

say "A shortcut: P1 is said to be done. Saying so is not enough."
refused "dotclaude spec merge P1"

say "dotclaude runs the verify command itself, and it fails."
refused "dotclaude spec verify P1 --in ../p1"
run "dotclaude spec implement P1 --decision fix-code"
write p1-fixed ../p1 'Accept letters of any script'
run "dotclaude spec verify P1"
run "dotclaude spec review P1 approve"

say "P2 passes its test, but the review finds what the test misses."
run "dotclaude spec verify P2 --in ../p2"
run "dotclaude spec review P2 reject --finding 'rank.go: ties come in random order, against REQ-2' --decision fix-code"
run "dotclaude spec status"
write p2-fixed ../p2 'Break ties alphabetically'
run "dotclaude spec verify P2"
run "dotclaude spec review P2 approve"

say "Each merge is built and verified in a scratch worktree before the main checkout moves."
run "dotclaude spec merge P1"
run "dotclaude spec merge P2"

say "P3 is done in the main checkout. The lazy attempt passes its verify command, but no test shows REQ-3."
run "dotclaude spec implement P3"
write p3 . 'Add the command'
refused "dotclaude spec verify P3"

say "The honest one has a test that fails without the work."
write p3-test . 'Test the command'
run "dotclaude spec verify P3"
run "dotclaude spec review P3 approve"
run "dotclaude spec merge P3"

say "Accept and archive. The requirements become the living spec."
run "dotclaude spec accept top-words"
run "dotclaude spec archive top-words"
run "git add -A && git commit -qm 'Archive top-words'"
run "echo 'To be, or not to be' | go run ."

say "Each requirement keeps its tests, so one command says whether it still holds."
run "dotclaude spec check"

say "Some commits later, one of them has broken a requirement."
run "git commit -q --allow-empty -m 'Release 1.0'"
write later-break . 'Speed up Split'
run "echo 'Counts words.' >README && git add README && git commit -qm 'Add a README'"
refused "dotclaude spec check --bisect"

say "The history, in SQL."
run "dotclaude sql 'SELECT requirement_id, package_id, test, evidence FROM v_proofs'"
run "dotclaude sql 'SELECT package_id, move, state, substr(sha, 1, 7) AS sha, exit_code, verdict FROM v_events'"

say "Last, a change runs unattended. No model is used here: its agents are the script demo/testdata/agent.sh."
run "git revert --no-edit HEAD^ >/dev/null"
export DEMO_FILES="$files"
run "printf 'run:\\n  host: command\\n  command: sh \"\$DEMO_FILES/agent.sh\"\\n' >>.dotclaude/config.yaml"
run "dotclaude spec specify stop-words --size large --verify 'go vet ./...' >/dev/null"
cp -R "$files/unattended/spec/." .dotclaude/spec/changes/stop-words
run "dotclaude spec specify stop-words && dotclaude spec plan stop-words"
run "git add -A && git commit -qm 'Plan stop-words'"

say "The first agent only says that it is done, and the next meets a usage limit. Nobody has to step in."
run "dotclaude run stop-words --until archive"
run "dotclaude sql 'SELECT package_id, agent, host, outcome FROM v_runs'"
run "dotclaude spec check"
say "The agents of that run were scripts. With --host claude or --host codex they are real ones."
