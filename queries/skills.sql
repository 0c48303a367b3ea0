-- name: SkillRecords :many
-- The live records as of a time: all of them, or with a path only that one.
SELECT s.path, s.pinned, s.loads, s.successes, s.failures, s.created_at, s.loaded_at,
  c.points, c.recency, c.kept, c.effectiveness, c.confidence, c.score, c.spent
FROM skills s JOIN skill_scores c ON c.path = s.path
WHERE c.age = max(0, min(365, unixepoch(CAST(sqlc.arg(now) AS TEXT)) / 86400 - unixepoch(s.changed_at) / 86400))
  AND s.archived_at IS NULL AND (CAST(sqlc.arg(path) AS TEXT) = '' OR s.path = sqlc.arg(path));

-- name: SkillSpentOn :one
-- The day on which the score reaches the threshold if nothing more happens. Empty if it never does.
SELECT CAST(coalesce(min(date(s.changed_at, '+' || c.age || ' days')), '') AS TEXT) AS day
FROM skills s JOIN skill_scores c ON c.path = s.path
WHERE s.path = ? AND c.spent = 1;

-- name: SkillForget :exec
DELETE FROM skills WHERE path = ?;

-- name: SkillForgetArchived :exec
-- A folder that is back at an archived path, moved by hand or by git, starts afresh.
DELETE FROM skills WHERE path = ? AND archived_at IS NOT NULL;

-- name: SkillTrack :exec
INSERT INTO skills (path, name, learned, created_at, active_at, changed_at)
VALUES (sqlc.arg(path), sqlc.arg(name), sqlc.arg(learned), sqlc.arg(now), sqlc.arg(now), sqlc.arg(now))
ON CONFLICT (path) DO UPDATE SET name = excluded.name, learned = excluded.learned;

-- name: SkillFade :exec
-- What has faded stays gone when the skill is used again.
UPDATE skills SET credit = credit * CAST(sqlc.arg(kept) AS REAL), debit = debit * CAST(sqlc.arg(kept) AS REAL),
  changed_at = sqlc.arg(now)
WHERE path = sqlc.arg(path);

-- name: SkillWake :exec
-- Starts the count of idle days again, at the salience that has not decayed.
UPDATE skills SET points = sqlc.arg(points), active_at = changed_at WHERE path = sqlc.arg(path);

-- name: SkillLoad :exec
UPDATE skills SET points = min(100, points + 5), loads = loads + 1, loaded_at = changed_at WHERE path = ?;

-- name: SkillSucceed :exec
UPDATE skills SET successes = successes + 1, credit = credit + 1 WHERE path = ?;

-- name: SkillFail :exec
UPDATE skills SET failures = failures + 1, debit = debit + 1 WHERE path = ?;

-- name: SkillPin :exec
UPDATE skills SET pinned = ? WHERE path = ?;

-- name: SkillArchive :exec
UPDATE skills SET archived_at = CAST(sqlc.arg(now) AS TEXT) WHERE path = sqlc.arg(path);

-- name: SkillArchivedPaths :many
SELECT path FROM skills WHERE archived_at IS NOT NULL ORDER BY archived_at DESC;

-- name: SkillCurationsWithin :one
SELECT count(*) FROM skill_curations
WHERE abs(unixepoch(CAST(sqlc.arg(now) AS TEXT)) - unixepoch(at)) < CAST(sqlc.arg(seconds) AS INTEGER);

-- name: SkillCurationAdd :exec
INSERT INTO skill_curations (at) VALUES (?) ON CONFLICT DO NOTHING;
