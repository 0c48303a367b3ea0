-- name: HandoffLastFinish :one
-- The newest merge or accept that was made in this clone at or after a time. Each turn's end asks this,
-- so it looks only at the newest events, where anything of this session is.
SELECT c.id AS change_id, e.package FROM events e JOIN changes c ON c.key = e.change
WHERE e.key > (SELECT max(l.key) - 1000 FROM events l)
  AND NOT e.imported AND e.state IN ('done', 'accepted') AND e.at >= sqlc.arg(since)
ORDER BY e.key DESC LIMIT 1;
