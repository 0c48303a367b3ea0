-- name: RunsLive :many
SELECT sqlc.embed(runs), CAST(coalesce(c.id, '') AS TEXT) AS change_id, CAST(coalesce(p.id, '') AS TEXT) AS package_id
FROM runs LEFT JOIN packages p ON p.key = runs.package LEFT JOIN changes c ON c.key = p.change
WHERE runs.outcome = '' AND runs.expires_at > sqlc.arg(now) ORDER BY runs.started_at, runs.key;

-- name: RunsStarted :many
-- The runs of the whole project that began at or after a time.
SELECT sqlc.embed(runs), CAST(coalesce(c.id, '') AS TEXT) AS change_id, CAST(coalesce(p.id, '') AS TEXT) AS package_id
FROM runs LEFT JOIN packages p ON p.key = runs.package LEFT JOIN changes c ON c.key = p.change
WHERE runs.started_at >= sqlc.arg(since) ORDER BY runs.started_at, runs.key;

-- name: RunsOfChange :many
-- With a bare parameter, SQLite would compile it twice.
SELECT sqlc.embed(runs), p.id AS package_id FROM packages p JOIN runs ON runs.package = p.key
WHERE p.change = CAST(sqlc.arg(change) AS INTEGER) ORDER BY runs.started_at, runs.key;

-- name: RunsOfPackage :many
-- In no order, as with ChangesByID.
SELECT * FROM runs WHERE package = ?;

-- name: RunsLiveUnnamed :many
-- RunsLive without its joins, which cost a hook time to prepare.
SELECT * FROM runs WHERE outcome = '' AND expires_at > sqlc.arg(now);

-- name: RunByToolUse :one
SELECT * FROM runs WHERE tool_use = ? AND tool_use <> '' ORDER BY key DESC LIMIT 1;

-- name: RunByAgent :one
SELECT * FROM runs WHERE agent_id = ? AND agent_id <> '' ORDER BY key DESC LIMIT 1;

-- name: ReviewerCompleted :one
-- Whether a reviewer that began on the package at or after a time has given its report.
SELECT CAST(EXISTS (
  SELECT 1 FROM runs WHERE package = sqlc.arg(package) AND NOT claims AND outcome = 'completed' AND started_at >= sqlc.arg(since)
    AND (agent = 'reviewer' OR agent GLOB '*:reviewer')) AS BOOLEAN);

-- name: RunSave :exec
-- A key of 0 adds a run.
REPLACE INTO runs (
  key, tool_use, package, claims, session, agent, agent_id, model, worktree, turns, tokens, noted,
  started_at, seen_at, expires_at, outcome
) VALUES (
  nullif(CAST(sqlc.arg(key) AS INTEGER), 0), sqlc.arg(tool_use), sqlc.arg(package), sqlc.arg(claims),
  sqlc.arg(session), sqlc.arg(agent), sqlc.arg(agent_id), sqlc.arg(model), sqlc.arg(worktree), sqlc.arg(turns),
  sqlc.arg(tokens), sqlc.arg(noted), sqlc.arg(started_at), sqlc.arg(seen_at), sqlc.arg(expires_at), sqlc.arg(outcome)
);

-- name: RunDelete :exec
DELETE FROM runs WHERE key = ?;

-- name: Summary :one
-- One statement, since preparing statements is most of what a status line costs.
SELECT counts.total, counts.done,
  (SELECT count(*) FROM runs WHERE outcome = '' AND expires_at > sqlc.arg(now)) AS live_runs,
  u.at, u.five_hour_used, u.five_hour_resets_at, u.seven_day_used, u.seven_day_resets_at
FROM (
  SELECT count(*) AS total, CAST(coalesce(sum(state = 'done'), 0) AS INTEGER) AS done
  FROM packages WHERE change = sqlc.arg(change) AND state <> 'canceled'
) AS counts LEFT JOIN usage_samples u ON u.key = (SELECT max(s.key) FROM usage_samples s);

-- name: BillSave :exec
REPLACE INTO run_bills (run, host, tokens, dollars, log) VALUES (?, ?, ?, ?, ?);

-- name: Bills :many
SELECT * FROM run_bills;

-- name: BillsOfChange :many
SELECT b.* FROM packages p JOIN runs r ON r.package = p.key JOIN run_bills b ON b.run = r.key WHERE p.change = ?;
