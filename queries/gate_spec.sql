-- The gates of specify and plan. They look at rows that the move has just written, and which it rolls
-- back if a reason comes out. A reason with no file of its own is about change.md.

-- name: SpecifyRefusals :many
SELECT CAST('no-verify' AS TEXT) AS code, CAST('' AS TEXT) AS file, CAST(0 AS INTEGER) AS line,
  CAST('the change has no verify command' AS TEXT) AS message,
  CAST('set `verify:` to the command that must pass after every merge' AS TEXT) AS edit
FROM changes c WHERE c.key = sqlc.arg(change) AND c.verify = ''
UNION ALL
SELECT 'no-requirements', '', 1, 'the change has no requirement', 'add one under a heading such as `### {free}: <name>`'
WHERE NOT EXISTS (SELECT 1 FROM requirements r WHERE r.change = sqlc.arg(change))
UNION ALL
SELECT 'duplicate-requirement', r.file, r.line,
  printf('REQ-%d is already used %s', r.number, iif(o.change = r.change, printf('at %s:%d', o.file, o.line), 'by the change ' || c.id)),
  iif(o.change = r.change, 'give it a free number, from {free} on', '{clash}')
FROM requirements r JOIN requirements o ON o.number = r.number JOIN changes c ON c.key = o.change
WHERE r.change = sqlc.arg(change) AND iif(o.change = r.change, o.rowid < r.rowid, r.base = '' AND c.state <> 'draft' AND EXISTS (
  SELECT 1 FROM events e WHERE e.change = o.change AND e.package = '' AND e.state NOT IN ('draft', 'canceled')));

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

-- name: DependencyCycles :many
-- Every cycle has an edge to a package that was stored no earlier, and one to a package stored no later.
-- So the walk starts only from the rarer kind.
WITH RECURSIVE edges AS (
  SELECT p.key AS start, d.id AS via, d.key AS reached
  FROM packages p, json_each(p.deps) AS dep CROSS JOIN packages d
  WHERE p.change = sqlc.arg(change) AND p.state NOT IN ('done', 'canceled') AND d.change = p.change AND d.id = dep.value
), walk AS (
  SELECT e.start AS start, e.via AS via, e.reached AS reached FROM edges e
  WHERE e.reached = e.start OR (e.reached > e.start) = (SELECT 2 * sum(o.reached > o.start) <= count(*) FROM edges o)
  UNION
  SELECT w.start, w.via, d.key
  FROM walk w CROSS JOIN packages p, json_each(p.deps) AS dep CROSS JOIN packages d
  WHERE p.key = w.reached AND p.state NOT IN ('done', 'canceled') AND d.change = p.change AND d.id = dep.value
)
SELECT p.id AS package, CAST(w.via AS TEXT) AS via,
  CAST(coalesce(json_extract(p.place, '$.file'), '') AS TEXT) AS file, CAST(coalesce(json_extract(p.place, '$.deps'), 1) AS INTEGER) AS line
FROM walk w CROSS JOIN packages p WHERE p.key = w.start AND w.reached = w.start;

-- name: OwnsOverlaps :many
-- Open packages of one wave that own the same path while neither waits for the other. `claims` climbs from each
-- owned path to its parents. A path whose claimants each depend on the one before needs no pair looked at.
WITH RECURSIVE claims AS (
  SELECT p.key AS package, p.wave AS wave, CAST(rtrim(entry.value, '/') || '/' AS TEXT) AS path, p.key AS owner
  FROM packages p, json_each(p.owns) AS entry WHERE p.change = sqlc.arg(change) AND p.state NOT IN ('done', 'canceled')
  UNION
  SELECT c.package, c.wave, CAST(rtrim(rtrim(c.path, '/'), replace(c.path, '/', '')) AS TEXT), 0 FROM claims c WHERE instr(rtrim(c.path, '/'), '/')
), lined AS (
  SELECT c.package AS package, c.wave AS wave, c.path AS path, c.owner AS owner,
    lag(c.package, 1, c.package) OVER (PARTITION BY c.wave, c.path ORDER BY c.package) AS earlier
  FROM claims c
), shared AS (
  SELECT l.path AS path, json_group_array(DISTINCT l.owner) AS owners, json_group_array(DISTINCT l.package) AS claimants
  FROM lined l CROSS JOIN packages p CROSS JOIN packages e WHERE p.key = l.package AND e.key = l.earlier GROUP BY l.wave, l.path
  HAVING max(l.owner) > 0 AND min(l.earlier = l.package OR instr(lower(p.deps), lower(json_quote(e.id))) > 0) = 0
), waits AS (
  SELECT CAST(claimant.value AS INTEGER) AS package, CAST(claimant.value AS INTEGER) AS reached FROM shared s, json_each(s.claimants) AS claimant
  UNION
  SELECT w.package, d.key FROM waits w CROSS JOIN packages p, json_each(p.deps) AS dep CROSS JOIN packages d
  WHERE p.key = w.reached AND d.change = p.change AND d.id = dep.value
), pairs AS (
  SELECT min(holder.value, claimant.value) AS one, max(holder.value, claimant.value) AS two, s.path AS path
  FROM shared s, json_each(s.owners) AS holder, json_each(s.claimants) AS claimant
  WHERE holder.value > 0 AND (min(holder.value, claimant.value) << 31) + max(holder.value, claimant.value) NOT IN (
    SELECT (min(w.package, w.reached) << 31) + max(w.package, w.reached) FROM waits w)
  LIMIT 400
)
SELECT x.id AS one, y.id AS two, CAST(rtrim(min(s.path), '/') AS TEXT) AS path,
  CAST(coalesce(json_extract(y.place, '$.file'), '') AS TEXT) AS file, CAST(coalesce(json_extract(y.place, '$.owns'), 1) AS INTEGER) AS line
FROM pairs s CROSS JOIN packages x CROSS JOIN packages y WHERE x.key = s.one AND y.key = s.two GROUP BY s.one, s.two;
