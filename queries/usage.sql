-- name: UsageRecent :many
SELECT * FROM usage_samples ORDER BY key DESC LIMIT ?;

-- name: UsageInsert :one
INSERT INTO usage_samples (at, five_hour_used, five_hour_resets_at, seven_day_used, seven_day_resets_at)
VALUES (?, ?, ?, ?, ?) RETURNING key;

-- name: UsageTrim :exec
DELETE FROM usage_samples WHERE key <= ?;
