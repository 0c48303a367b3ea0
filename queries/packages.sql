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
