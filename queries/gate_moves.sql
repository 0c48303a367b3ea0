-- Each query returns one row for each reason to refuse a move. A row with an empty fix is given the
-- subject's next step.

-- name: PackageStateRefusals :many
-- Every move of a package asks this first. `state` is where the move leads.
SELECT CAST('wrong-state' AS TEXT) AS code, CAST(CASE
    WHEN c.state IN ('planned', 'implementing', 'accepted')
    THEN printf('%s/%s is %s, and `%s` needs it to be %s', c.id, p.id, p.state, CAST(sqlc.arg(move) AS TEXT), (
      SELECT group_concat(t.previous, ' or ') FROM transitions t WHERE t.subject = 'package' AND t.move = sqlc.arg(move) AND t.state = sqlc.arg(state)))
    ELSE printf('the change %s is %s, so its packages cannot move', c.id, c.state) END AS TEXT) AS message
FROM packages p JOIN changes c ON c.key = p.change
WHERE p.key = sqlc.arg(package) AND (c.state NOT IN ('planned', 'implementing', 'accepted') OR NOT EXISTS (
  SELECT 1 FROM transitions t WHERE t.subject = 'package' AND t.move = sqlc.arg(move) AND t.previous = p.state AND t.state = sqlc.arg(state)));

-- name: ChangeStateRefusals :many
-- Every move of a change asks this first. A change that has passed `specify` or `plan` is revised by either.
SELECT CAST('wrong-state' AS TEXT) AS code,
  CAST(printf('the change %s is %s, so `%s` cannot move it', c.id, c.state, CAST(sqlc.arg(move) AS TEXT)) AS TEXT) AS message
FROM changes c
WHERE c.key = sqlc.arg(change) AND NOT EXISTS (
  SELECT 1 FROM transitions t WHERE t.subject = 'change' AND t.previous = c.state
    AND (t.move = sqlc.arg(move) OR (t.move = 'revise' AND (sqlc.arg(move) = 'specify' OR sqlc.arg(move) = 'plan'))));

-- name: ImplementRefusals :many
-- What a claim must say for itself. ClaimObstacles has what others put in its way.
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

-- name: ClaimObstacles :many
-- What keeps one package from being claimed or, with a package of 0, each planned package of the change.
-- `above` climbs from each owned path to its parents, so that every lookup in holds uses its index.
WITH RECURSIVE wanted AS (
  SELECT p.key AS package, p.change AS change, p.id AS id, p.deps AS deps, p.owns AS owns FROM packages p
  WHERE p.change = sqlc.arg(change) AND (p.key = sqlc.arg(package) OR (sqlc.arg(package) = 0 AND p.state = 'planned'))
), above AS (
  SELECT w.package AS package, w.id AS id, rtrim(owned.value, '/') || '/' AS path, '0' AS reach FROM wanted w, json_each(w.owns) AS owned
  UNION ALL
  SELECT a.package, a.id, rtrim(rtrim(a.path, '/'), replace(a.path, '/', '')), '/' FROM above a WHERE instr(rtrim(a.path, '/'), '/')
)
SELECT CAST(w.id AS TEXT) AS package, CAST('dep-open' AS TEXT) AS code, CAST(w.change AS INTEGER) AS other_change,
  CAST(dep.value AS TEXT) AS other, CAST(coalesce(d.state, '') AS TEXT) AS other_state, CAST('' AS TEXT) AS path
FROM wanted w, json_each(w.deps) AS dep LEFT JOIN packages d ON d.change = w.change AND d.id = dep.value
WHERE d.state IS NOT 'done'
UNION ALL
SELECT a.id, 'owns-busy', o.change, o.id, o.state, rtrim(h.path, '/')
FROM above a CROSS JOIN holds h CROSS JOIN packages o CROSS JOIN changes c
WHERE h.path >= a.path AND h.path <= rtrim(a.path, '/') || a.reach AND h.package <> a.package
  AND o.key = h.package AND c.key = o.change AND c.state NOT IN ('archived', 'canceled');

-- name: RejectRefusals :many
WITH subject AS (
  SELECT printf('dotclaude spec review %s/%s reject --finding "<what is wrong>" --decision fix-code', c.id, p.id) AS fix
  FROM packages p JOIN changes c ON c.key = p.change WHERE p.key = sqlc.arg(package))
SELECT CAST('needs-finding' AS TEXT) AS code, CAST('a reject needs at least one finding' AS TEXT) AS message, CAST(fix AS TEXT) AS fix
FROM subject WHERE CAST(sqlc.arg(findings) AS INTEGER) = 0
UNION ALL
SELECT 'needs-decision', 'a reject needs a decision: fix-code or revise-spec', fix FROM subject WHERE CAST(sqlc.arg(decision) AS TEXT) = '';

-- name: AcceptRefusals :many
-- Archiving asks it too, since a sync can bring an open package to an accepted change.
SELECT CAST('package-open' AS TEXT) AS code, CAST(printf('%s/%s is %s', c.id, p.id, p.state) AS TEXT) AS message, p.id AS package, p.state
FROM changes c JOIN packages p ON p.change = c.key WHERE c.key = sqlc.arg(change) AND p.state NOT IN ('done', 'canceled')
UNION ALL
SELECT 'nothing-delivered', printf('no package of %s is done', c.id), '', '' FROM changes c
WHERE c.key = sqlc.arg(change) AND c.state <> 'accepted'
  AND NOT EXISTS (SELECT 1 FROM packages p WHERE p.change = c.key AND p.state <> 'canceled');
