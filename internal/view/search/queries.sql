-- name: SourcesAll :many
SELECT * FROM sources;

-- name: SourceInsert :exec
INSERT INTO sources (name, stamp) VALUES (?, ?);

-- name: SourceDelete :exec
DELETE FROM sources WHERE name = ?;

-- name: DocumentInsert :execlastid
INSERT INTO documents (source, kind, id, change, package, capability, state, digest, file, line, title, body)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DocumentsDelete :exec
DELETE FROM documents WHERE source = ?;

-- name: WordsInsert :exec
INSERT INTO words (rowid, head, rest) VALUES (?, ?, ?);

-- name: WordsDelete :exec
DELETE FROM words WHERE rowid IN (SELECT d.key FROM documents d WHERE d.source = ?);

-- name: DocumentsMatching :many
-- A title counts five times, and history half. A living requirement stands for its copy in the archive.
SELECT d.* FROM words CROSS JOIN documents d
WHERE words MATCH sqlc.arg(expression) AND d.key = words.rowid
  AND (d.kind = sqlc.arg(kind) OR sqlc.arg(kind) = '')
  AND (d.change = sqlc.arg(change) OR sqlc.arg(change) = '' AND NOT (d.state = 'archived' AND EXISTS (
    SELECT 1 FROM documents l WHERE l.state = 'living' AND l.id = d.id AND l.digest = d.digest)))
ORDER BY bm25(words, 5.0, 1.0) * iif(d.state IN ('archived', 'canceled'), 0.5, 1.0), d.source, d.key
LIMIT sqlc.arg(most);

-- name: WordsMarked :one
-- The document's words, with [ before each match and ] after it.
SELECT CAST(highlight(words, 1, '[', ']') AS TEXT) FROM words WHERE words MATCH sqlc.arg(expression) AND rowid = sqlc.arg(key);
