-- +goose Up

-- One row for each run of a subagent. The spawn gives `tool_use`, `package` and `claims` (whether the
-- run does the package's work); the agent's own events give the rest. A run is live while it has no
-- outcome and `expires_at`, which each sign of life puts off, lies ahead.
CREATE TABLE runs (
  key INTEGER PRIMARY KEY,
  tool_use TEXT NOT NULL,
  package INTEGER REFERENCES packages,
  claims INTEGER NOT NULL,
  session TEXT NOT NULL,
  agent TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  model TEXT NOT NULL,
  worktree TEXT NOT NULL,
  turns INTEGER NOT NULL,
  tokens INTEGER NOT NULL,
  noted INTEGER NOT NULL,
  started_at TEXT NOT NULL,
  seen_at TEXT NOT NULL,
  expires_at TEXT NOT NULL,
  outcome TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_tool_use ON runs (tool_use);
CREATE INDEX runs_by_agent ON runs (agent_id);
CREATE INDEX runs_by_package ON runs (package);
CREATE INDEX runs_live ON runs (expires_at) WHERE outcome = '';

-- One row for each run of a subagent in this clone, oldest first.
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
  coalesce(nullif(r.outcome, ''), iif(r.expires_at > strftime('%Y-%m-%dT%H:%M:%fZ'), 'running', 'expired')) AS outcome -- running, completed, turn-limit, failed, killed, not-started or expired
FROM runs r LEFT JOIN packages p ON p.key = r.package LEFT JOIN changes c ON c.key = p.change ORDER BY r.key;
