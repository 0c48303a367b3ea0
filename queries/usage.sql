-- name: UsageNewest :one
SELECT * FROM usage_samples WHERE key = (SELECT max(s.key) FROM usage_samples s);
