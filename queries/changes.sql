-- name: ChangeByKey :one
SELECT * FROM changes WHERE key = ?;

-- name: ChangeByOrigin :one
SELECT * FROM changes WHERE origin = ?;

-- name: ChangesByID :many
-- Two clones can give one name to two changes. The caller sorts them, which takes less time than to compile a sort.
SELECT * FROM changes WHERE id = ?;

-- name: ChangesAll :many
SELECT * FROM changes ORDER BY key;

-- name: ChangesOpen :many
-- The one with the newest event comes first. With a bare parameter as its limit, SQLite would compile it twice.
SELECT * FROM changes WHERE state NOT IN ('archived', 'canceled')
ORDER BY touched DESC, key DESC LIMIT CAST(sqlc.arg(limit) AS INTEGER) OFFSET CAST(sqlc.arg(offset) AS INTEGER);

-- name: ChangesOpenAsOf :many
-- ChangesOpen for a store with events after `now`, which a clock that ran ahead wrote. Those do not count.
SELECT sqlc.embed(c), CAST(CASE WHEN c.touched <= sqlc.arg(now) THEN c.touched
  ELSE coalesce((SELECT max(e.at) FROM events e WHERE e.change = c.key AND e.at <= sqlc.arg(now)), '')
END AS TEXT) AS moved
FROM changes c WHERE c.state NOT IN ('archived', 'canceled') ORDER BY moved DESC, c.touched DESC, c.key DESC;

-- name: ChangeJournals :many
SELECT journal FROM changes;

-- name: ChangeInsert :one
INSERT INTO changes (origin, id, journal, folder, home) VALUES (?, ?, ?, ?, ?) RETURNING key;

-- name: ChangeSetSpec :exec
UPDATE changes SET size = ?, verify = ? WHERE key = ?;

-- name: ChangeSetPlace :exec
UPDATE changes SET id = ?, folder = ?, home = ? WHERE key = ?;

-- name: ChangeTouch :exec
UPDATE changes SET touched = sqlc.arg(at) WHERE key = sqlc.arg(key) AND touched < sqlc.arg(at);

-- name: ChangeTypeOf :one
SELECT CAST(coalesce((SELECT type FROM change_types WHERE change = ?), '') AS TEXT);

-- name: ChangeTypesAll :many
SELECT * FROM change_types;

-- name: ChangeTypeSet :exec
REPLACE INTO change_types (change, type) VALUES (?, ?);

-- name: ChangeTypeDelete :exec
DELETE FROM change_types WHERE change = ?;
