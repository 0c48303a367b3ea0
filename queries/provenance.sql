-- name: PackageOwnsAll :many
SELECT key, owns FROM packages;

-- name: PackagesMentioning :many
-- The packages with a verify or a merge whose detail contains the text. No index serves this, so it reads every event.
SELECT p.key FROM events e CROSS JOIN packages p
WHERE e.state IN ('verified', 'done') AND instr(e.detail, CAST(sqlc.arg(text) AS TEXT))
  AND p.change = e.change AND p.id = e.package;

-- name: PackageMerges :many
-- The commit at which each merge ran its commands, as it was recorded.
SELECT p.key, CAST(coalesce(json_extract(e.detail, '$.merged'), '') AS TEXT) AS merged
FROM events e CROSS JOIN packages p
WHERE e.state = 'done' AND p.change = e.change AND p.id = e.package;

-- name: PackagesByKeys :many
-- The keys are a JSON array.
SELECT sqlc.embed(c), sqlc.embed(p) FROM packages p JOIN changes c ON c.key = p.change
WHERE p.key IN (SELECT value FROM json_each(CAST(sqlc.arg(keys) AS TEXT)));
