-- name: EventInsert :execlastid
-- An event is proven if its move is legal, carries its evidence and follows an event of the state it left.
-- A merge that is tried again must follow a proven approval of its commit, with only failed merges of that in between.
INSERT INTO events (id, change, package, seq, at, move, previous, state, actor, sha, command, exit_code, verdict, decision, note, detail, imported, proven)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, EXISTS (
  SELECT 1 FROM transitions t
  WHERE t.subject = iif(?3 = '', 'change', 'package') AND t.move = ?6 AND t.previous = ?7 AND t.state = ?8
    AND (?8 <> 'verified' OR (?10 <> '' AND ?12 IS 0))
    AND (?7 <> 'doing' OR ?8 <> 'done' OR EXISTS (
      SELECT 1 FROM events a
      WHERE a.change = ?2 AND a.package = ?3 AND a.state = 'approved' AND a.proven AND a.sha = ?10 AND ?4 - a.seq - 1 = (
        SELECT count(DISTINCT f.seq) FROM events f
        WHERE f.change = ?2 AND f.package = ?3 AND f.seq > a.seq AND f.seq < ?4 AND f.move = 'merge' AND f.sha = ?10 AND f.exit_code <> 0)))
    AND (?7 = '' OR EXISTS (
      SELECT 1 FROM events b WHERE b.change = ?2 AND b.package = ?3 AND b.seq = ?4 - 1 AND b.state = ?7
        AND (t.renews OR (b.proven AND (?8 <> 'approved' OR b.sha = ?10)))))));

-- name: EventsOfChange :many
-- Queries return events in no order. store/order.go gives them one.
SELECT * FROM events WHERE change = ?;

-- name: EventJournal :one
SELECT c.journal FROM events e JOIN changes c ON c.key = e.change WHERE e.id = ?;

-- name: EventsOfPackage :many
SELECT * FROM events WHERE change = ? AND package = ?;

-- name: ChangeHasFork :one
-- With a bare parameter, SQLite would compile it twice.
SELECT CAST(EXISTS (
  SELECT 1 FROM events WHERE change = CAST(sqlc.arg(change) AS INTEGER) GROUP BY package, seq HAVING count(*) > 1
) AS BOOLEAN);

-- name: EventIDs :many
SELECT id FROM events WHERE change = ?;

-- name: EventOutlines :many
SELECT id, package, seq, at, state FROM events WHERE change = ?;

-- name: EventsOfStartedPackages :many
-- The events of the change's open packages that are no longer planned. With a bare parameter, SQLite would compile it twice.
SELECT e.* FROM packages p CROSS JOIN events e
WHERE p.change = CAST(sqlc.arg(change) AS INTEGER) AND p.state NOT IN ('planned', 'done', 'canceled')
  AND e.change = p.change AND e.package = p.id;

-- name: LastEventsOfStartedPackages :many
-- For each such package of every change, the event that gives it its state. The subquery puts the packages in
-- the order of their rows, so that no page is read twice.
SELECT e.* FROM packages p CROSS JOIN events e
WHERE p.key IN (SELECT o.key FROM packages o WHERE o.state NOT IN ('done', 'canceled'))
  AND p.state <> 'planned' AND e.key = p.event;

-- name: EventsUnproven :many
-- The events behind the states that no gate stands for.
SELECT c.origin, e.package, e.state, e.id FROM changes c JOIN events e ON e.key = c.event WHERE NOT c.proven
UNION ALL
SELECT c.origin, e.package, e.state, e.id
FROM packages p JOIN changes c ON c.key = p.change JOIN events e ON e.key = p.event
WHERE NOT p.proven OR (c.state IN ('accepted', 'archived') AND p.state NOT IN ('done', 'canceled'));

-- name: OutputInsert :exec
INSERT INTO outputs (event, dir, output) VALUES (?, ?, ?);

-- name: OutputOfEvent :one
SELECT o.dir, o.output FROM events e JOIN outputs o ON o.event = e.key WHERE e.id = ?;

-- name: SettleChange :exec
-- Gives a change the state of one of its events. sqlc reads no argument inside this form of SET, so it is named by number.
UPDATE changes SET (state, proven, seq, event) = (SELECT e.state, e.proven, e.seq, e.key FROM events e WHERE e.id = ?1)
WHERE changes.key = (SELECT o.change FROM events o WHERE o.id = ?1);

-- name: SettlePackage :exec
UPDATE packages SET (state, proven, seq, event) = (SELECT e.state, e.proven, e.seq, e.key FROM events e WHERE e.id = ?1)
WHERE packages.key = (SELECT p.key FROM events o JOIN packages p ON p.change = o.change AND p.id = o.package WHERE o.id = ?1);

-- name: AbridgedExists :one
SELECT CAST(EXISTS (SELECT 1 FROM abridged) AS BOOLEAN);

-- name: AbridgedOfChange :many
SELECT id FROM abridged WHERE change = ?;

-- name: AbridgedDelete :exec
DELETE FROM abridged WHERE change = sqlc.arg(change) AND instr(CAST(sqlc.arg(ids) AS TEXT), json_quote(id));

-- name: EventRestoreDetail :exec
UPDATE events SET detail = ? WHERE id = ?;
