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
