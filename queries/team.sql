-- name: TeamNews :one
SELECT news FROM team_news WHERE key = 1;

-- name: TeamNewsSave :exec
INSERT OR REPLACE INTO team_news (key, news) VALUES (1, ?);

-- name: EventIsOwn :one
SELECT CAST(EXISTS (SELECT 1 FROM events WHERE id = ? AND NOT imported) AS BOOLEAN);
