-- name: StaleBases :many
-- The amendments of the change whose living text is no longer the one they started from, nor already theirs.
SELECT r.number, r.file, r.line, CAST(EXISTS (SELECT 1 FROM living l WHERE l.number = r.number) AS BOOLEAN) AS lives,
  CAST('REQ-' || r.number || r.digest IN (
    SELECT covered.key || covered.value FROM packages p, json_each(p.covers) AS covered WHERE p.change = r.change AND p.state = 'done') AS BOOLEAN) AS delivered
FROM requirements r
WHERE r.change = sqlc.arg(change) AND r.base <> ''
  AND NOT EXISTS (SELECT 1 FROM living l WHERE l.number = r.number AND (l.digest = r.base OR l.digest = r.digest))
  AND (r.action <> 'remove' OR EXISTS (SELECT 1 FROM living l WHERE l.number = r.number));

-- name: RequirementUses :many
-- The changes that add, amend or remove a number.
SELECT DISTINCT c.* FROM requirements r JOIN changes c ON c.key = r.change WHERE r.number = ? ORDER BY c.key;

-- name: NumberClashes :many
-- Each number that two changes add, once from either side. A change that was canceled clashes with nothing,
-- nor does one whose origin is in the JSON array `reverted`.
SELECT r.number, r.change, o.change AS other
FROM requirements r JOIN requirements o ON o.number = r.number AND o.change <> r.change
JOIN changes a ON a.key = r.change JOIN changes b ON b.key = o.change
WHERE r.base = '' AND o.base = '' AND a.state <> 'canceled' AND b.state <> 'canceled'
  AND instr(CAST(sqlc.arg(reverted) AS TEXT), json_quote(a.origin)) = 0 AND instr(CAST(sqlc.arg(reverted) AS TEXT), json_quote(b.origin)) = 0
ORDER BY r.number, a.id, b.id;

-- name: RequirementsArchived :many
-- What archived changes delivered, in the order in which they were archived.
SELECT r.*, c.id AS change_id, CAST(coalesce(t.body, '') AS TEXT) AS body
FROM requirements r JOIN changes c ON c.key = r.change LEFT JOIN texts t ON t.digest = r.digest
WHERE c.state = 'archived' AND 'REQ-' || r.number || r.digest IN (
  SELECT covered.key || covered.value FROM packages p, json_each(p.covers) AS covered WHERE p.change = r.change AND p.state = 'done')
ORDER BY (SELECT max(e.at) FROM events e WHERE e.change = c.key AND e.package = '' AND e.move = 'archive'), c.origin;
