-- +goose Up

-- The type of each change that is no feature, as it last passed the gate. It is projected from events.
CREATE TABLE change_types (
  change INTEGER PRIMARY KEY REFERENCES changes,
  type TEXT NOT NULL
) STRICT;

DROP VIEW v_changes;
DROP VIEW v_events;

-- One row for each change.
CREATE VIEW v_changes AS SELECT
  c.id, -- the change's name
  c.size, -- trivial, medium or large
  c.state, -- draft, specified, planned, implementing, accepted, archived or canceled
  c.proven, -- 0 if the history behind this state skipped a gate
  c.verify, -- the command that must pass after every merge
  c.touched AS updated_at, -- the time of its newest event
  coalesce(t.type, 'feature') AS type -- feature, fix, chore or adopt
FROM changes c LEFT JOIN change_types t ON t.change = c.key ORDER BY c.id, c.origin;

-- One row for each event, oldest first.
CREATE VIEW v_events AS SELECT
  e.id, -- random, and the same in every clone
  e.at, -- UTC, RFC 3339
  c.id AS change_id, -- the change's name
  nullif(e.package, '') AS package_id, -- NULL for a change's own event
  e.state, -- the state that it led to
  nullif(e.sha, '') AS sha, -- the commit that was verified, reviewed or merged
  e.exit_code, -- of the verify command, if one ran
  nullif(e.actor, '') AS actor, -- who made the move
  e.move, -- the command's verb, or revise
  nullif(e.previous, '') AS from_state, -- the state that it left
  e.seq, -- counts the events of its package, or its change's own
  e.proven, -- 0 if it skipped a gate
  nullif(e.command, '') AS command, -- the verify command
  nullif(e.verdict, '') AS verdict, -- approve or reject
  json_extract(e.detail, '$.findings') AS findings, -- JSON array of the review's findings
  nullif(e.decision, '') AS decision, -- fix-code or revise-spec
  nullif(e.note, '') AS note, -- the note or the reason
  json_extract(e.detail, '$.branch') AS branch, -- the branch that held the commit
  json_extract(e.detail, '$.duration_ms') AS duration_ms, -- how long the commands ran
  json_extract(e.detail, '$.independent') AS independent, -- of an approval: 1 or 0; NULL if it did not record that
  json_extract(e.detail, '$.ground') AS ground -- why it was independent: other-person, own-agent or reviewer-agent
FROM events e JOIN changes c ON c.key = e.change ORDER BY e.at, c.id, e.key;
