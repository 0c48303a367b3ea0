-- name: RequirementsOfChange :many
SELECT r.*, CAST(coalesce(t.body, '') AS TEXT) AS body FROM requirements r LEFT JOIN texts t ON t.digest = r.digest
WHERE r.change = ? ORDER BY r.rowid;

-- name: RequirementsDelivered :many
SELECT r.number FROM requirements r WHERE r.change = sqlc.arg(change) AND 'REQ-' || r.number || r.digest IN (
  SELECT covered.key || covered.value FROM packages p, json_each(p.covers) AS covered WHERE p.change = sqlc.arg(change) AND p.state = 'done');

-- name: RequirementHighest :one
SELECT CAST(max(coalesce((SELECT max(number) FROM requirements), 0), coalesce((SELECT max(number) FROM living), 0)) AS INTEGER);

-- name: RequirementsDelete :exec
DELETE FROM requirements WHERE change = ?;

-- name: RequirementInsert :exec
INSERT INTO requirements (change, number, capability, name, digest, file, line, action, base) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: LivingDeleteAll :exec
DELETE FROM living;

-- name: LivingDeleteOfChange :exec
DELETE FROM living WHERE number IN (SELECT r.number FROM requirements r WHERE r.change = ?);

-- name: LivingInsert :exec
INSERT OR REPLACE INTO living (number, file, line, capability, name, digest) VALUES (?, ?, ?, ?, ?, ?);

-- name: TextInsert :exec
INSERT OR IGNORE INTO texts (digest, body) VALUES (?, ?);

-- name: TextByDigest :one
SELECT body FROM texts WHERE digest = ?;
