-- +goose Up

-- What this clone last read in the team's ref, as JSON. The ref decides; this copy lets reads stay off the network.
CREATE TABLE team_news (key INTEGER PRIMARY KEY CHECK (key = 1), news TEXT NOT NULL) STRICT;

-- One row for each claim on the team's remote, as of the last fetch. A package that is done in this clone has none.
CREATE VIEW v_claims AS SELECT
  value ->> 'change' AS change_id, -- the change's name, which this clone may not know
  value ->> 'package' AS package_id, -- the package, or `archive` while a runner archives the change
  value ->> 'state' AS state, -- doing, or done in another clone
  value ->> 'by' AS actor, -- who holds it
  value ->> 'machine' AS machine, -- their host name
  value ->> 'since' AS since, -- UTC, RFC 3339, by their clock
  value -> 'paths' AS paths, -- a JSON array of the paths that it holds
  value ->> 'mine' AS mine, -- 1 if this clone holds it
  value ->> 'runner' AS runner, -- 1 if `dotclaude run` holds it
  value ->> 'lapsed' AS lapsed, -- 1 if that runner has stopped renewing it, so that anyone may take it
  news ->> 'fetched_at' AS fetched_at -- UTC, RFC 3339: how old this news is
FROM team_news, json_each(news, '$.claims');
