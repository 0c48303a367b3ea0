#!/bin/sh
# Leaves one of each kind of stored thing in the current folder. At a release, record it with:
#   go test ./integration -run Release -release <name>
# and add the released commit to releases.txt.
git init -q -b main && git commit -q --allow-empty -m first
edit() { text=$(sed "$1" "$2") && printf '%s\n' "$text" >"$2"; }
commit() { echo "$1" >"$1" && git add "$1" && git commit -qm "$1"; }
hook() { printf '{"session_id":"s","cwd":"%s",%s}' "$PWD" "$1" | dotclaude hook; }
changes=.dotclaude/spec/changes

dotclaude spec specify first --capability login --verify 'echo checking; test -f done'
edit 's/^\[NEEDS.*/密码 lasts 30 minutes./' $changes/first/requirements/login.md
dotclaude spec specify first
limits='{"five_hour":{"used_percentage":16,"resets_at":4102444800}}'
printf '{"cwd":"%s","context_window":{"current_usage":{}},"rate_limits":%s}' "$PWD" "$limits" | dotclaude statusline
spawn='{"subagent_type":"dotclaude:implementer","prompt":"Package: first/P1"}'
hook '"hook_event_name":"PreToolUse","tool_name":"Agent","tool_use_id":"t","tool_input":'"$spawn"
hook '"hook_event_name":"SubagentStart","agent_id":"a","agent_type":"dotclaude:implementer"'
hook '"hook_event_name":"SubagentStop","agent_id":"a","agent_type":"dotclaude:implementer"'
commit begun
dotclaude spec verify P1 || dotclaude spec implement P1 --decision fix-code
commit 'done'
dotclaude spec verify P1
dotclaude spec review P1 reject --finding 'no test' --decision fix-code
dotclaude spec verify P1 && dotclaude spec review P1 approve && dotclaude spec merge P1
dotclaude spec accept first && dotclaude spec archive first

dotclaude spec specify other --capability timeout --verify true
edit 's/^\[NEEDS.*/It warns first./' $changes/other/requirements/timeout.md
dotclaude spec amend other REQ-1
edit 's/30/5/' $changes/other/requirements/login.md
dotclaude spec specify other
dotclaude spec rename other second
dotclaude spec block second/P1 --note waiting
dotclaude spec specify dropped && dotclaude spec drop dropped --reason 'not needed'

printf -- '---\ndescription: Checks.\n---\n\n## Verification\n\n~~~sh\ntest -f done\n~~~\n' |
  dotclaude skill create check
dotclaude skill load check

# A change whose requirement is proven by a test, built by an unattended run.
mkdir tests
cat >run-tests <<'END'
for test in tests/*.sh; do
  printf '# file: %s\nTAP version 13\n1..1\n' "$test"
  if sh "$test"; then echo 'ok 1 - passes'; else echo 'not ok 1 - passes'; fi
done
END
echo 'test -f done' >tests/done.sh
cat >agent <<'END'
if [ "$DOTCLAUDE_ROLE" = reviewer ]; then
  echo '{"verdict": "approve", "reason": "It locks."}' >"$DOTCLAUDE_VERDICT"
else
  touch lock && echo 'test -f lock' >tests/lock.sh && git add lock tests && git commit -qm Lock
fi
END
cat >.dotclaude/config.yaml <<'END'
proof: {tests: sh run-tests, files: [tests/]}
review: independent
run: {host: command, command: sh agent}
END
git add -A && git commit -qm 'Turn proof on'
dotclaude spec specify proven --capability lockout --type fix --verify true
edit 's/^\[NEEDS.*/It locks./' $changes/proven/requirements/lockout.md
dotclaude spec specify proven
dotclaude run proven --until archive

# A package that was done and is reopened, and a claim on a team's remote.
dotclaude spec specify tidy --type chore --verify true
edit 's/^\[NEEDS.*/Tidy up./' $changes/tidy/change.md
dotclaude spec specify tidy
dotclaude spec implement tidy/P1
commit tidied
dotclaude spec verify tidy/P1
DOTCLAUDE_ACTOR=reviewer dotclaude spec review tidy/P1 approve
dotclaude spec merge tidy/P1
git init -q --bare .git/remote && git remote add origin "$PWD/.git/remote"
echo 'team: origin' >>.dotclaude/config.yaml
git add -A && git commit -qm 'Work as a team' && git push -q origin main
dotclaude spec reopen tidy/P1 --reason 'one more thing'
