-- name: ChangeEventCounts :many
-- History only grows, so a change whose count is the same has the same events.
SELECT change, count(*) AS count FROM events GROUP BY change;
