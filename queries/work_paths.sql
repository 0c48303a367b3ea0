-- name: WorkPathAdd :exec
INSERT OR IGNORE INTO work_paths (path, change, package) VALUES (?, ?, ?);

-- name: PackagesAtPaths :many
-- The paths are a JSON array.
SELECT sqlc.embed(c), sqlc.embed(p) FROM work_paths w CROSS JOIN packages p CROSS JOIN changes c
WHERE w.path IN (SELECT value FROM json_each(CAST(sqlc.arg(paths) AS TEXT)))
  AND p.change = w.change AND p.id = w.package AND c.key = p.change;
