-- Each query returns one row for each reason to refuse a move. A row with an empty fix is given the
-- subject's next step.

-- name: PackageStateRefusals :many
-- Every move of a package asks this first. `state` is where the move leads.
-- A package that is doing can be merged only `again`, right after a merge whose command failed.
SELECT CAST('wrong-state' AS TEXT) AS code, CAST(CASE
    WHEN c.state IN ('planned', 'implementing', 'accepted')
    THEN printf('%s/%s is %s, and `%s` needs it to be %s', c.id, p.id, p.state, CAST(sqlc.arg(move) AS TEXT), (
      SELECT group_concat(t.previous, ' or ') FROM transitions t WHERE t.subject = 'package' AND t.move = sqlc.arg(move) AND t.state = sqlc.arg(state)
        AND (t.move <> 'merge' OR t.previous <> 'doing')))
    ELSE printf('the change %s is %s, so its packages cannot move', c.id, c.state) END AS TEXT) AS message
FROM packages p JOIN changes c ON c.key = p.change
WHERE p.key = sqlc.arg(package) AND (c.state NOT IN ('planned', 'implementing', 'accepted') OR NOT EXISTS (
  SELECT 1 FROM transitions t WHERE t.subject = 'package' AND t.move = sqlc.arg(move) AND t.previous = p.state AND t.state = sqlc.arg(state)
    AND (t.move <> 'merge' OR t.previous <> 'doing' OR CAST(sqlc.arg(again) AS BOOLEAN))));

-- name: ChangeStateRefusals :many
-- Every move of a change asks this first. A change that has passed `specify` or `plan` is revised by either.
SELECT CAST('wrong-state' AS TEXT) AS code,
  CAST(printf('the change %s is %s, so `%s` cannot move it', c.id, c.state, CAST(sqlc.arg(move) AS TEXT)) AS TEXT) AS message
FROM changes c
WHERE c.key = sqlc.arg(change) AND NOT EXISTS (
  SELECT 1 FROM transitions t WHERE t.subject = 'change' AND t.previous = c.state
    AND (t.move = sqlc.arg(move) OR (t.move = 'revise' AND (sqlc.arg(move) = 'specify' OR sqlc.arg(move) = 'plan'))));

-- name: ImplementRefusals :many
-- What a claim must say for itself. UnfinishedDeps and HoldsInRanges have what others put in its way.
-- `failed` says that a failed command is what left the package in its state.
WITH subject AS (
  SELECT c.id || '/' || p.id AS ref, p.state AS state, p.state = 'doing' AND CAST(sqlc.arg(failed) AS BOOLEAN) AS failed
  FROM packages p JOIN changes c ON c.key = p.change WHERE p.key = sqlc.arg(package))
SELECT CAST('needs-decision' AS TEXT) AS code, CAST(ref || ' failed its verify: decide whether the code or the spec is wrong' AS TEXT) AS message,
  CAST('dotclaude spec implement ' || ref || ' --decision fix-code' AS TEXT) AS fix
FROM subject WHERE failed AND CAST(sqlc.arg(decision) AS TEXT) = ''
UNION ALL
SELECT 'already-started', ref || ' is already being worked on; a note takes it over',
  'dotclaude spec implement ' || ref || ' --note "<why it starts again>"'
FROM subject WHERE state = 'doing' AND NOT failed AND NOT CAST(sqlc.arg(explained) AS BOOLEAN)
UNION ALL
SELECT 'needs-note', ref || ' is blocked: say what unblocked it', 'dotclaude spec implement ' || ref || ' --note "<what changed>"'
FROM subject WHERE state = 'blocked' AND NOT sqlc.arg(explained);

-- name: UnfinishedDeps :many
-- Those of the ids, a JSON array, that name no done package of the change.
SELECT CAST(dep.value AS TEXT) AS id, CAST(coalesce(d.state, '') AS TEXT) AS state
FROM (SELECT CAST(sqlc.arg(ids) AS TEXT) AS ids) AS given, json_each(given.ids) AS dep
LEFT JOIN packages d ON d.change = sqlc.arg(change) AND d.id = dep.value
WHERE d.state IS NOT 'done';

-- name: HoldsInRanges :many
-- The paths that packages of open changes hold within some ranges. `ranges` is a JSON object from lowest to highest path.
SELECT CAST(wanted.key AS TEXT) AS lowest, h.path, o.key AS package, o.change, o.id, o.state
FROM (SELECT CAST(sqlc.arg(ranges) AS TEXT) AS ranges) AS given, json_each(given.ranges) AS wanted
CROSS JOIN holds h CROSS JOIN packages o CROSS JOIN changes c
WHERE h.path >= wanted.key AND h.path <= wanted.value
  AND o.key = h.package AND c.key = o.change AND c.state NOT IN ('archived', 'canceled');

-- name: RejectRefusals :many
WITH subject AS (
  SELECT printf('dotclaude spec review %s/%s reject --finding "<what is wrong>" --decision fix-code', c.id, p.id) AS fix
  FROM packages p JOIN changes c ON c.key = p.change WHERE p.key = sqlc.arg(package))
SELECT CAST('needs-finding' AS TEXT) AS code, CAST('a reject needs at least one finding' AS TEXT) AS message, CAST(fix AS TEXT) AS fix
FROM subject WHERE CAST(sqlc.arg(findings) AS INTEGER) = 0
UNION ALL
SELECT 'needs-decision', 'a reject needs a decision: fix-code or revise-spec', fix FROM subject WHERE CAST(sqlc.arg(decision) AS TEXT) = '';

-- name: ApproveRefusals :many
-- `doubts` is a JSON array, with those of the verify in words. `ground` is empty unless the approval is independent.
WITH subject AS (
  SELECT c.id || '/' || p.id AS ref, CAST(sqlc.arg(doubts) AS TEXT) AS doubts
  FROM packages p JOIN changes c ON c.key = p.change WHERE p.key = sqlc.arg(package))
SELECT CAST('self-review' AS TEXT) AS code,
  CAST(printf('%s needs an independent review%s, and an approval by %s is none', ref,
    iif(CAST(sqlc.arg(asked_now) AS BOOLEAN), '', ', as config.yaml said when it was first claimed'),
    coalesce(nullif(CAST(sqlc.arg(actor) AS TEXT), ''), 'an unnamed actor')) AS TEXT) AS message,
  CAST('have a reviewer agent read the verified commit first, or leave the approval to a person who did not write it' AS TEXT) AS fix
FROM subject WHERE (sqlc.arg(asked_now) OR CAST(sqlc.arg(asked_at_claim) AS BOOLEAN)) AND CAST(sqlc.arg(ground) AS TEXT) = ''
UNION ALL
SELECT 'needs-reason', doubt.value, 'dotclaude spec review ' || ref || ' approve --reason "<why the doubts are in order>"'
FROM subject, json_each(subject.doubts) AS doubt WHERE CAST(sqlc.arg(reason) AS TEXT) = '';

-- name: AcceptRefusals :many
-- Archiving asks it too, since a sync can bring an open package to an accepted change.
SELECT CAST('package-open' AS TEXT) AS code, CAST(printf('%s/%s is %s', c.id, p.id, p.state) AS TEXT) AS message, p.id AS package, p.state
FROM changes c JOIN packages p ON p.change = c.key WHERE c.key = sqlc.arg(change) AND p.state NOT IN ('done', 'canceled')
UNION ALL
SELECT 'nothing-delivered', printf('no package of %s is done', c.id), '', '' FROM changes c
WHERE c.key = sqlc.arg(change) AND c.state <> 'accepted'
  AND NOT EXISTS (SELECT 1 FROM packages p WHERE p.change = c.key AND p.state <> 'canceled');
