-- name: RunsLive :many
SELECT sqlc.embed(runs), CAST(coalesce(c.id || '/' || p.id, '') AS TEXT) AS ref
FROM runs LEFT JOIN packages p ON p.key = runs.package LEFT JOIN changes c ON c.key = p.change
WHERE runs.outcome = '' AND runs.expires_at > sqlc.arg(now) ORDER BY runs.started_at, runs.key;

-- name: RunsLiveCount :one
SELECT count(*) FROM runs WHERE outcome = '' AND expires_at > sqlc.arg(now);

-- name: RunsOfPackage :many
-- Those that did its work, newest first.
SELECT * FROM runs WHERE package = ? AND claims ORDER BY started_at DESC, key DESC;

-- name: RunByToolUse :one
SELECT * FROM runs WHERE tool_use = ? AND tool_use <> '' ORDER BY key DESC LIMIT 1;

-- name: RunByAgent :one
SELECT * FROM runs WHERE agent_id = ? AND agent_id <> '' ORDER BY key DESC LIMIT 1;

-- name: RunWaiting :one
-- The oldest reservation for which no agent has started yet.
SELECT * FROM runs WHERE agent_id = '' AND session = sqlc.arg(session) AND agent = sqlc.arg(agent)
  AND outcome = '' AND expires_at > sqlc.arg(now) ORDER BY key LIMIT 1;

-- name: RunSave :exec
-- A key of 0 adds a run.
REPLACE INTO runs (key, tool_use, package, claims, session, agent, agent_id, model, worktree, turns, tokens, noted, started_at, seen_at, expires_at, outcome)
VALUES (nullif(CAST(sqlc.arg(key) AS INTEGER), 0), sqlc.arg(tool_use), sqlc.arg(package), sqlc.arg(claims), sqlc.arg(session), sqlc.arg(agent),
  sqlc.arg(agent_id), sqlc.arg(model), sqlc.arg(worktree), sqlc.arg(turns), sqlc.arg(tokens), sqlc.arg(noted), sqlc.arg(started_at),
  sqlc.arg(seen_at), sqlc.arg(expires_at), sqlc.arg(outcome));

-- name: RunDelete :exec
DELETE FROM runs WHERE key = ?;

-- name: StatusLineCounts :one
-- One statement, since preparing it is most of what a status line costs.
SELECT count(*) AS total, CAST(coalesce(sum(state = 'done'), 0) AS INTEGER) AS done,
  (SELECT count(*) FROM runs WHERE outcome = '' AND expires_at > sqlc.arg(now)) AS agents
FROM packages WHERE change = sqlc.arg(change) AND state <> 'canceled';

-- name: RunsStarted :many
-- The runs of one change, or for 0 all, that began at or after a time. A spawn that came to nothing is no run.
SELECT sqlc.embed(runs), CAST(coalesce(p.id, '') AS TEXT) AS package_id FROM runs LEFT JOIN packages p ON p.key = runs.package
WHERE (p.change = sqlc.arg(change) OR sqlc.arg(change) = 0) AND runs.started_at >= sqlc.arg(since) AND runs.outcome <> 'not-started'
ORDER BY runs.started_at, runs.key;
