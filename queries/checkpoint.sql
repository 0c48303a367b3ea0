-- Events and texts are only ever added, so a store that went on from a checkpoint has the same ones up to its rows.

-- name: CheckpointRows :one
SELECT CAST(coalesce((SELECT max(key) FROM events), 0) AS INTEGER) AS events,
  CAST(coalesce((SELECT max(rowid) FROM texts), 0) AS INTEGER) AS texts;

-- name: CheckpointKeysUpTo :one
-- The sums keep SQLite to the indexes, which are far smaller than the tables.
SELECT CAST(coalesce((SELECT group_concat(e.id) FROM events e WHERE e.key + 0 <= CAST(sqlc.arg(events) AS INTEGER)), '') AS BLOB) AS events,
  CAST(coalesce((SELECT group_concat(t.digest) FROM texts t WHERE t.rowid + 0 <= CAST(sqlc.arg(texts) AS INTEGER)), '') AS BLOB) AS texts;

-- name: CheckpointLiving :one
SELECT CAST(coalesce(group_concat(concat_ws(' ', number, file, line, digest)), '') AS BLOB) FROM living;

-- name: ChangesMovedSince :many
-- The changes with a later event, and those with an event that an import may yet make whole.
SELECT c.origin FROM changes c
WHERE c.key IN (SELECT e.change FROM events e WHERE e.key > sqlc.arg(event) UNION SELECT a.change FROM abridged a);
