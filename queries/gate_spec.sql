-- The gates of specify and plan. They look at rows that the move has just written, and which it rolls
-- back if a reason comes out. A reason with no file of its own is about change.md. Cycles and overlaps
-- are walks of a graph, so internal/spec/depgraph finds those, in the same transaction.

-- name: SpecifyRefusals :many
-- `reverted` is a JSON array with the origins of the changes whose numbers are free again.
SELECT CAST('no-verify' AS TEXT) AS code, CAST('' AS TEXT) AS file, CAST(0 AS INTEGER) AS line,
  CAST('the change has no verify command' AS TEXT) AS message,
  CAST('set `verify:` to the command that must pass after every merge' AS TEXT) AS edit
FROM changes c WHERE c.key = sqlc.arg(change) AND c.verify = ''
UNION ALL
SELECT 'no-requirements', '', 1, 'the change has no requirement', 'add one under a heading such as `### {free}: <name>`'
WHERE CAST(sqlc.arg(needs_requirement) AS BOOLEAN)
  AND NOT EXISTS (SELECT 1 FROM requirements r WHERE r.change = sqlc.arg(change))
UNION ALL
SELECT 'duplicate-requirement', r.file, r.line,
  printf('REQ-%d is already used %s', r.number, iif(o.change = r.change, printf('at %s:%d', o.file, o.line), 'by the change ' || c.id)),
  iif(o.change = r.change, 'give it a free number, from {free} on', '{clash}')
FROM requirements r JOIN requirements o ON o.number = r.number JOIN changes c ON c.key = o.change
WHERE r.change = sqlc.arg(change) AND iif(o.change = r.change, o.rowid < r.rowid, r.base = '' AND c.state <> 'draft'
  AND instr(CAST(sqlc.arg(reverted) AS TEXT), json_quote(c.origin)) = 0 AND EXISTS (
  SELECT 1 FROM events e WHERE e.change = o.change AND e.package = '' AND e.state NOT IN ('draft', 'canceled')));

-- name: RetypeRefusals :many
-- Asked when a change's new type vouches for more than its old one. No done package was held to that.
SELECT CAST('not-shown' AS TEXT) AS code, CAST('' AS TEXT) AS file, CAST(sqlc.arg(line) AS INTEGER) AS line,
  CAST(printf('%s is done under the type %s, which asks less of it than %s does',
    p.id, CAST(sqlc.arg(old_type) AS TEXT), CAST(sqlc.arg(new_type) AS TEXT)) AS TEXT) AS message,
  CAST(printf('set `type: %s` again, or run `dotclaude spec reopen %s/%s --reason "<why>"`',
    sqlc.arg(old_type), c.id, p.id) AS TEXT) AS edit
FROM packages p JOIN changes c ON c.key = p.change WHERE p.change = sqlc.arg(change) AND p.state = 'done';

-- name: LivingRefusals :many
-- The numbers of the change that specs/ already has. Archiving lets its own text pass, which it may have written before.
SELECT CAST('duplicate-requirement' AS TEXT) AS code, r.file, r.line,
  CAST(printf('REQ-%d is already used at %s:%d', r.number, l.file, l.line) AS TEXT) AS message,
  CAST('{clash}' AS TEXT) AS edit
FROM requirements r JOIN living l ON l.number = r.number
WHERE r.change = sqlc.arg(change) AND r.base = ''
  AND NOT (CAST(sqlc.arg(archiving) AS BOOLEAN) AND l.digest = r.digest AND lower(l.capability) = lower(r.capability));

-- name: PlanRefusals :many
WITH unfinished AS (
  SELECT p.id AS id, p.verify AS verify, p.deps AS deps, p.satisfies AS satisfies, p.place AS place FROM packages p
  WHERE p.change = sqlc.arg(change) AND p.state NOT IN ('done', 'canceled'))
SELECT CAST('uncovered-requirement' AS TEXT) AS code, r.file, r.line,
  CAST(printf('no open package satisfies REQ-%d, and no done one delivered this text', r.number) AS TEXT) AS message,
  CAST(printf('add REQ-%d to `satisfies` in a brief that is new or still open', r.number) AS TEXT) AS edit
FROM requirements r WHERE r.change = sqlc.arg(change)
  AND NOT EXISTS (SELECT 1 FROM requirements twin WHERE twin.number = r.number AND twin.change = r.change AND twin.rowid > r.rowid)
  AND 'REQ-' || r.number || r.digest NOT IN (
  SELECT covered.key || covered.value FROM packages p, json_each(p.covers) AS covered WHERE p.change = sqlc.arg(change) AND p.state <> 'canceled')
UNION ALL
SELECT 'no-verify', json_extract(u.place, '$.file'), json_extract(u.place, '$.verify'), u.id || ' has no verify command',
  'set `verify:` to a command that fails until the work is done'
FROM unfinished u WHERE u.verify = ''
UNION ALL
SELECT 'unknown-requirement', json_extract(u.place, '$.file'), json_extract(u.place, '$.satisfies'),
  printf('%s satisfies %s, which this change does not have', u.id, group_concat(named.value, ', ')), 'correct `satisfies`'
FROM unfinished u, json_each(u.satisfies) AS named
WHERE named.value NOT IN (SELECT 'REQ-' || r.number FROM requirements r WHERE r.change = sqlc.arg(change)) GROUP BY u.id
UNION ALL
SELECT 'unknown-dep', json_extract(u.place, '$.file'), json_extract(u.place, '$.deps'),
  printf('%s has deps that are missing from this change: %s', u.id, group_concat(dep.value, ', ')), 'correct `deps`, or add the briefs'
FROM unfinished u, json_each(u.deps) AS dep
WHERE NOT EXISTS (SELECT 1 FROM packages d WHERE d.change = sqlc.arg(change) AND d.id = dep.value) GROUP BY u.id;

-- name: EmptyPlanRefusals :many
-- Asked of a change that needs no requirement and has none, where nothing else would call for a package.
SELECT CAST('no-packages' AS TEXT) AS code, CAST(sqlc.arg(file) AS TEXT) AS file, CAST(1 AS INTEGER) AS line,
  CAST('the change has no package' AS TEXT) AS message, CAST('write a brief in packages/' AS TEXT) AS edit
WHERE NOT EXISTS (SELECT 1 FROM packages p WHERE p.change = sqlc.arg(change) AND p.state <> 'canceled');
