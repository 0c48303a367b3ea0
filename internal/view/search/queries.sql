-- name: SourcesAll :many
SELECT * FROM sources;

-- name: SourceInsert :exec
INSERT INTO sources (name, stamp) VALUES (?, ?);

-- name: SourceDelete :exec
DELETE FROM sources WHERE name = ?;

-- name: DocumentInsert :execlastid
INSERT INTO documents (
  source, kind, id, change, folder, package, event, capability, state, digest, file, line, title, body
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DocumentByKey :one
SELECT * FROM documents WHERE key = ?;

-- name: DocumentsDelete :exec
DELETE FROM documents WHERE source = ?;

-- name: WordsInsert :exec
INSERT INTO words (rowid, head, rest) VALUES (?, ?, ?);

-- name: WordsDelete :exec
DELETE FROM words WHERE rowid IN (SELECT d.key FROM documents d WHERE d.source = ?);

-- name: SpellingsInsert :exec
-- The words are a JSON array.
INSERT OR IGNORE INTO spellings (word) SELECT value FROM json_each(sqlc.arg(words));

-- name: SpellingMissed :one
-- The first word between two bounds that the expression does not find.
SELECT s.word FROM spellings s
WHERE s.word > sqlc.arg(above) AND s.word < sqlc.arg(below)
  AND s.key NOT IN (SELECT stems.rowid FROM stems WHERE stems.stems MATCH sqlc.arg(expression))
ORDER BY s.word LIMIT 1;

-- name: DocumentsMatching :many
-- A lower score is better. A title counts five times, and history half.
-- A living requirement stands for its copy in the archive.
SELECT d.key, d.source, d.kind, d.id, d.title, d.state,
  CAST(bm25(words, 5.0, 1.0) * iif(d.state IN ('archived', 'canceled'), 0.5, 1.0) AS REAL) AS score
FROM words CROSS JOIN documents d
WHERE words MATCH sqlc.arg(expression) AND d.key = words.rowid
  AND (d.change = sqlc.arg(change) OR sqlc.arg(change) = '' AND NOT (d.state = 'archived' AND EXISTS (
    SELECT 1 FROM documents l WHERE l.state = 'living' AND l.id = d.id AND l.digest = d.digest)));

-- name: DocumentsWithPhrase :many
-- The expression finds the phrase with any endings. `spaced` is its words, with a space before and after each.
SELECT rowid FROM words
WHERE words MATCH sqlc.arg(expression) AND instr(' ' || head || ' | ' || rest || ' ', sqlc.arg(spaced));

-- name: WordsMarked :one
-- The document's words, with [ before each match and ] after it.
SELECT CAST(highlight(words, 0, '[', ']') AS TEXT) AS head, CAST(highlight(words, 1, '[', ']') AS TEXT) AS rest
FROM words WHERE words MATCH sqlc.arg(expression) AND rowid = sqlc.arg(key);
