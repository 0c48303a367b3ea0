# shellcheck shell=sh
# The functions that moves.sh is written in. It runs in a scratch folder, with these variables set:
#   BIN            the folder of the commands that the project's owner uses
#   COLLEAGUE_BIN  the same for the owner of the second clone
#   CALLS          the folder in which each compared call is recorded
#   SNAPSHOTS      the folder in which copies of the scratch folder are kept

site=$PWD
changes=.dotclaude/spec/changes
count=1000 # so that the names of the records sort in order

dotclaude() { "$BIN/dotclaude" "$@"; }

# exits CODE ARGS... runs `dotclaude --json ARGS...`, and records the call. Any other exit code ends the script.
exits() {
  expected=$1
  shift
  count=$((count + 1))
  call=$CALLS/$count
  code=0
  dotclaude --json "$@" >"$call.stdout" 2>"$call.stderr" || code=$?
  printf '%s\n' "$code" >"$call.exit"
  printf '%s\n' "$*" >"$call.args"
  if [ "$code" != "$expected" ]; then
    echo "dotclaude $*: exit code $code, want $expected" >&2
    cat "$call.stderr" >&2
    exit 1
  fi
}

ok() { exits 0 "$@"; }

# refused CODE ARGS... is a call that must be refused with that code.
refused() {
  refusal=$1
  shift
  exits 1 "$@"
  if ! grep -q "\"code\":\"$refusal\"" "$call.stdout"; then
    echo "dotclaude $*: not refused as $refusal" >&2
    cat "$call.stderr" >&2
    exit 1
  fi
}

# as_colleague COMMAND... runs a command in the second clone, with the colleague's dotclaude.
as_colleague() {
  own_bin=$BIN
  BIN=$COLLEAGUE_BIN
  cd "$site/colleague" || exit
  "$@"
  cd "$site/shop" || exit
  BIN=$own_bin
}

# snapshot NAME keeps a copy of everything, on which the reads are compared later.
snapshot() { cp -Rp "$site" "$SNAPSHOTS/$1"; }

# write FILE LINE... writes a file, with its folders.
write() {
  file=$1
  shift
  mkdir -p "$(dirname "$file")"
  printf '%s\n' "$@" >"$file"
}

# edit FILE SCRIPT changes a file with sed.
edit() {
  edited=$(sed "$2" "$1")
  printf '%s\n' "$edited" >"$1"
}

# commit DIR FILE TEXT writes one file in a checkout, and commits it.
commit() {
  write "$1/$2" "$3"
  git -C "$1" add "$2"
  git -C "$1" commit -qm "Write $2"
}

save() {
  git add -A
  git commit -q --allow-empty -m Save
}

show_states() {
  ok sql 'SELECT * FROM v_changes ORDER BY id'
  ok sql 'SELECT * FROM v_packages ORDER BY change_id, id'
  ok sql 'SELECT * FROM v_events ORDER BY change_id, package_id, seq, state'
}

# pull CLONE merges the other clone's main branch, and syncs.
pull() {
  save
  git pull -q --no-rebase --no-edit "../$1" main
  ok sync --dry-run
  ok sync
  show_states
}

# share has the colleague take in all that was recorded so far.
share() {
  save
  as_colleague pull shop
}

# worktree NAME makes ../NAME, on a branch of that name.
worktree() { git worktree add -q -b "$1" "../$1"; }

# spec_file FILE KIND KEY LINE... writes a file of a change's folder. KEY is the front matter that names it.
spec_file() {
  name=$changes/$1
  kind=$2
  key=$3
  shift 3
  write "$name" --- 'schema: dotclaude-spec/2' "kind: $kind" "$key" --- "$@"
}

# requirements CHANGE NUMBER... writes the change's requirements. Requirement N reads "Text N.".
requirements() {
  change=$1
  shift
  spec_file "$change/requirements/$change.md" requirements "capability: $change"
  for number; do
    printf '\n### REQ-%s: Name %s\n\nText %s.\n' "$number" "$number" "$number" >>"$name"
  done
}

# draft CHANGE SIZE NUMBER... starts a change with these requirements.
draft() {
  ok spec specify "$1" --size "$2" --verify 'test -f README'
  change=$1
  shift 2
  requirements "$change" "$@"
}

# brief CHANGE PACKAGE 'key: value'...
brief() {
  name=$1/packages/$2.md
  id=$2
  shift 2
  spec_file "$name" package "$(printf '%s\n' "id: $id" "$@")" \
    '' '## Goal' '' "The goal of $id." '' '## Acceptance' '' 'It works.'
}

# finish PACKAGE FILE takes a package from planned to done in the main checkout, with one file of work.
finish() {
  ok spec implement "$1"
  commit . "$2" "Work of $1."
  ok spec verify "$1"
  ok spec review "$1" approve
  ok spec merge "$1"
}

# hook DIR EVENT FIELDS sends a hook event as the host would. Its answer is prose for a model, and is not compared.
hook() {
  printf '{"session_id":"s","cwd":"%s","hook_event_name":"%s",%s}' "$1" "$2" "$3" | dotclaude hook >/dev/null
}

# start_agent ID ROLE PACKAGE DIR sends the events of an agent that starts, and takes one turn in DIR.
start_agent() {
  spawn="\"tool_name\":\"Agent\",\"tool_use_id\":\"use-$1\""
  spawn="$spawn,\"tool_input\":{\"subagent_type\":\"dotclaude:$2\",\"prompt\":\"Package: $3\"}"
  agent="\"agent_id\":\"$1\",\"agent_type\":\"dotclaude:$2\""
  hook "$PWD" PreToolUse "$spawn"
  hook "$4" SubagentStart "$agent"
  hook "$4" PostToolBatch "$agent"
}

# end_agent ID DIR sends the events that end the agent that was started last.
end_agent() {
  hook "$2" SubagentStop "$agent"
  result="\"agentId\":\"$1\",\"status\":\"completed\",\"resolvedModel\":\"model-1\",\"totalTokens\":1200"
  hook "$PWD" PostToolUse "$spawn,\"tool_response\":{$result}"
}

# sample PERCENT sends the status line a sample of the usage limits.
sample() {
  five_hour="\"five_hour\":{\"used_percentage\":$1,\"resets_at\":4102444800}"
  seven_day='"seven_day":{"used_percentage":40,"resets_at":4102531200}'
  context='"context_window":{"used_percentage":12,"current_usage":{}}'
  write "$site/payload.json" "{\"cwd\":\"$PWD\",$context,\"rate_limits\":{$five_hour,$seven_day}}"
  dotclaude statusline <"$site/payload.json" >/dev/null
}
