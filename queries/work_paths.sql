-- name: WorkPathAdd :exec
INSERT OR IGNORE INTO work_paths (path, change, package) VALUES (?, ?, ?);

-- name: PackagesAtPaths :many
-- The paths are a JSON array.
SELECT sqlc.embed(c), sqlc.embed(p) FROM work_paths w CROSS JOIN packages p CROSS JOIN changes c
WHERE w.path IN (SELECT value FROM json_each(CAST(sqlc.arg(paths) AS TEXT)))
  AND p.change = w.change AND p.id = w.package AND c.key = p.change;

-- name: PackagesMergedAt :many
-- An event may have a short id, which git never cuts to fewer than four digits.
SELECT sqlc.embed(c), sqlc.embed(p) FROM events e CROSS JOIN packages p CROSS JOIN changes c
WHERE e.state GLOB 'done'
  AND json_extract(e.detail, '$.merged') BETWEEN substr(CAST(sqlc.arg(sha) AS TEXT), 1, 4) AND CAST(sqlc.arg(sha) AS TEXT)
  AND p.change = e.change AND p.id = e.package AND c.key = p.change;
