-- +goose Up

-- What the host reported of a run that `dotclaude run` started. `run` is a key of runs, whose rows are replaced on
-- each save, so that it can be no foreign key.
CREATE TABLE run_bills (
  run INTEGER PRIMARY KEY,
  host TEXT NOT NULL,
  tokens INTEGER NOT NULL,
  dollars REAL,
  log TEXT NOT NULL
) STRICT;

DROP VIEW v_runs;

-- One row for each run of an agent in this clone, oldest first.
CREATE VIEW v_runs AS SELECT
  r.key AS id, -- counts the runs
  r.agent, -- the agent's type, such as dotclaude:implementer
  nullif(r.agent_id, '') AS agent_id, -- Claude Code's id; an agent that is resumed has several runs
  nullif(r.model, '') AS model, -- the model that it ran on
  c.id AS change_id, -- the change's name, or NULL
  p.id AS package_id, -- the package that its prompt named, or NULL
  nullif(r.worktree, '') AS worktree, -- the linked worktree that it ran in, or NULL
  r.turns, -- its replies that called tools
  r.tokens, -- the size of its context at its last reply
  r.started_at, -- UTC, RFC 3339
  iif(r.outcome = '' AND r.expires_at > strftime('%Y-%m-%dT%H:%M:%fZ'), NULL, r.seen_at) AS ended_at, -- NULL while it runs
  coalesce(nullif(r.outcome, ''), iif(r.expires_at > strftime('%Y-%m-%dT%H:%M:%fZ'), 'running', 'expired')) AS outcome, -- running, completed, turn-limit, failed, killed, not-started, expired, limited or timed-out
  coalesce(b.host, 'claude') AS host, -- the program that ran it
  nullif(b.tokens, 0) AS billed_tokens, -- all that the host counted, under `dotclaude run`; else NULL
  b.dollars, -- what it cost, if the host said
  nullif(b.log, '') AS log -- the file with what it printed, under `dotclaude run`; old ones are deleted
FROM runs r LEFT JOIN packages p ON p.key = r.package LEFT JOIN changes c ON c.key = p.change
LEFT JOIN run_bills b ON b.run = r.key ORDER BY r.key;
