-- name: PackageCommits :many
-- The events that name a commit of a package's work, for each package that is not canceled, oldest first.
SELECT e.change, c.journal, p.id AS package, p.owns, e.state, e.at, e.sha,
  CAST(coalesce(json_extract(e.detail, '$.start'), '') AS TEXT) AS start,
  CAST(coalesce(json_extract(e.detail, '$.merged'), '') AS TEXT) AS merged,
  CAST(coalesce(json_extract(e.detail, '$.in_place'), 0) AS BOOLEAN) AS in_place
FROM packages p JOIN changes c ON c.key = p.change JOIN events e ON e.change = p.change AND e.package = p.id
WHERE p.state <> 'canceled' AND e.move IN ('implement', 'verify', 'merge')
ORDER BY p.key, e.seq, e.id;
