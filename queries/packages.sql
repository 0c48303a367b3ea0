-- name: PackageByID :one
SELECT * FROM packages WHERE change = ? AND id = ?;

-- name: PackagesOfChange :many
SELECT * FROM packages WHERE change = ?;

-- name: PackageOpenHolders :many
SELECT c.* FROM packages p CROSS JOIN changes c
WHERE p.id = ? AND p.state NOT IN ('done', 'canceled') AND c.key = p.change AND c.state NOT IN ('archived', 'canceled');

-- name: PackageHolders :many
SELECT c.* FROM changes c CROSS JOIN packages p
WHERE c.state <> 'archived' AND p.change = c.key AND p.id = ?;

-- name: PackageCounts :many
SELECT change, state, count(*) AS count FROM packages GROUP BY change, state;

-- name: PackageInsert :exec
INSERT INTO packages (title, wave, agent, verify, deps, owns, satisfies, covers, digest, place, change, id)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: PackageSetBrief :exec
UPDATE packages SET title = ?, wave = ?, agent = ?, verify = ?, deps = ?, owns = ?, satisfies = ?, covers = ?, digest = ?, place = ?
WHERE change = ? AND id = ?;

-- name: PackageCoversAgain :one
-- Whether each of its requirements is one that a done package delivered in an earlier wording.
SELECT CAST(p.satisfies <> '[]' AND NOT EXISTS (
  SELECT 1 FROM packages d, json_each(d.covers) AS covered
  WHERE d.change = p.change AND (d.key = p.key OR d.state = 'done')
  GROUP BY covered.key HAVING max(d.key = p.key) AND count(DISTINCT covered.value) = 1) AS BOOLEAN)
FROM packages p WHERE p.key = ?;

-- name: PackagesStarted :many
-- The packages that have left their first state, in the order in which they did.
SELECT package FROM events WHERE change = ? AND package <> '' AND state <> 'planned' GROUP BY package ORDER BY min(key);

-- name: PackagesInFlight :many
-- The packages of all changes that were begun or set aside, each with its newest event that is no revision.
SELECT p.change, p.id, p.state, e.id AS event, e.move, e.previous, e.state AS reached, e.at FROM packages p CROSS JOIN events e
WHERE p.state NOT IN ('done', 'canceled') AND p.state <> 'planned' AND e.key = (
  SELECT l.key FROM events l WHERE l.change = p.change AND l.package = p.id AND l.move <> 'revise'
  ORDER BY l.standing DESC LIMIT 1);
