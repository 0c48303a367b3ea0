#!/bin/sh
# Stands in for every agent of the demo's `dotclaude run`. It copies the work from $DEMO_FILES.
set -eu
package=${DOTCLAUDE_PACKAGE#*/}

if [ "$DOTCLAUDE_ROLE" = reviewer ]; then
  echo '{"verdict": "approve", "reason": "A script approves all."}' >"$DOTCLAUDE_VERDICT"
  exit
fi

earlier=$(dotclaude sql --csv "SELECT count(*) FROM v_runs WHERE outcome <> 'running'" | tail -n 1)
case $earlier in
0)
  echo 'Done, and all tests pass.'
  ;;
1)
  echo 2 >"$DOTCLAUDE_RETRY_AFTER"
  exit 75
  ;;
*)
  cp -R "$DEMO_FILES/unattended/$package/." .
  git add -A
  git commit -qm "Build $DOTCLAUDE_PACKAGE"
  ;;
esac
