-- name: ChangeEventCounts :many
-- History only grows, so a change whose count is the same has the same events.
SELECT change, count(*) AS count FROM events GROUP BY change;

-- name: BriefsOfChange :many
-- The body is NULL if this clone never had the text that passed the gate.
SELECT p.id, p.title, p.owns, t.body
FROM packages p LEFT JOIN texts t ON t.digest = p.digest WHERE p.change = ? ORDER BY p.key;

-- name: RemarksOfChange :many
-- The events that have a note or findings, in no order.
SELECT * FROM events WHERE change = ? AND (note <> '' OR instr(detail, '"findings":'));
