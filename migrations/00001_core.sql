-- +goose Up

-- The moves that the workflow allows. An empty `previous` is a subject's first event. A move that
-- `renews` proves its state by itself; any other is only as proven as the event before it.
CREATE TABLE transitions (
  subject TEXT NOT NULL,
  move TEXT NOT NULL,
  previous TEXT NOT NULL,
  state TEXT NOT NULL,
  renews INTEGER NOT NULL,
  PRIMARY KEY (subject, move, previous, state)
) STRICT, WITHOUT ROWID;

INSERT INTO transitions VALUES
  ('change', 'specify', '', 'draft', 1),
  ('change', 'specify', 'draft', 'specified', 1),
  ('change', 'plan', 'specified', 'planned', 1),
  ('change', 'revise', 'specified', 'specified', 1),
  ('change', 'revise', 'planned', 'planned', 1),
  ('change', 'revise', 'implementing', 'implementing', 1),
  ('change', 'revise', 'accepted', 'implementing', 1),
  ('change', 'revise', 'accepted', 'accepted', 0),
  ('change', 'implement', 'planned', 'implementing', 0),
  ('change', 'accept', 'planned', 'accepted', 0),
  ('change', 'accept', 'implementing', 'accepted', 0),
  ('change', 'archive', 'accepted', 'archived', 0),
  ('change', 'drop', 'draft', 'canceled', 1),
  ('change', 'drop', 'specified', 'canceled', 1),
  ('change', 'drop', 'planned', 'canceled', 1),
  ('change', 'drop', 'implementing', 'canceled', 1),
  ('change', 'drop', 'accepted', 'canceled', 1),
  ('package', 'plan', '', 'planned', 1),
  ('package', 'revise', 'planned', 'planned', 1),
  ('package', 'revise', 'doing', 'doing', 1),
  ('package', 'revise', 'blocked', 'blocked', 1),
  ('package', 'revise', 'verified', 'verified', 0),
  ('package', 'revise', 'approved', 'approved', 0),
  ('package', 'revise', 'verified', 'doing', 1),
  ('package', 'revise', 'approved', 'doing', 1),
  ('package', 'implement', 'planned', 'doing', 1),
  ('package', 'implement', 'doing', 'doing', 1),
  ('package', 'implement', 'blocked', 'doing', 1),
  ('package', 'verify', 'doing', 'verified', 1),
  ('package', 'verify', 'verified', 'verified', 1),
  ('package', 'verify', 'approved', 'verified', 1),
  ('package', 'verify', 'doing', 'doing', 1),
  ('package', 'verify', 'verified', 'doing', 1),
  ('package', 'verify', 'approved', 'doing', 1),
  ('package', 'review', 'verified', 'approved', 0),
  ('package', 'review', 'verified', 'doing', 1),
  ('package', 'review', 'approved', 'doing', 1),
  ('package', 'merge', 'approved', 'done', 0),
  ('package', 'merge', 'approved', 'doing', 1),
  ('package', 'block', 'planned', 'blocked', 1),
  ('package', 'block', 'doing', 'blocked', 1),
  ('package', 'block', 'verified', 'blocked', 1),
  ('package', 'block', 'approved', 'blocked', 1),
  ('package', 'block', 'blocked', 'blocked', 1),
  ('package', 'drop', 'planned', 'canceled', 1),
  ('package', 'drop', 'doing', 'canceled', 1),
  ('package', 'drop', 'verified', 'canceled', 1),
  ('package', 'drop', 'approved', 'canceled', 1),
  ('package', 'drop', 'blocked', 'canceled', 1);

-- A new name, new numbers or a rebased amendment restate a change and its briefs, and leave each state as it is.
INSERT INTO transitions
SELECT 'change', moves.value, states.value, states.value, 0
FROM json_each('["rename", "renumber", "rebase"]') AS moves,
  json_each('["draft", "specified", "planned", "implementing", "accepted", "archived", "canceled"]') AS states;
INSERT INTO transitions VALUES ('package', 'revise', 'done', 'done', 0), ('package', 'revise', 'canceled', 'canceled', 0);

-- A change is identified by `origin`, the id of its first event, since two clones can pick one name.
-- `state`, `proven`, `seq` and `event` are projected from events. `folder` is relative to changes/,
-- and `home` is the linked worktree that holds it, if one does.
CREATE TABLE changes (
  key INTEGER PRIMARY KEY,
  origin TEXT NOT NULL UNIQUE,
  id TEXT NOT NULL COLLATE NOCASE,
  journal TEXT NOT NULL,
  folder TEXT NOT NULL,
  home TEXT NOT NULL DEFAULT '',
  size TEXT NOT NULL DEFAULT '',
  verify TEXT NOT NULL DEFAULT '',
  touched TEXT NOT NULL DEFAULT '',
  state TEXT NOT NULL DEFAULT '',
  proven INTEGER NOT NULL DEFAULT 0,
  seq INTEGER NOT NULL DEFAULT 0,
  event INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX changes_by_id ON changes (id);
CREATE INDEX changes_open ON changes (touched) WHERE state NOT IN ('archived', 'canceled');

-- A package with the brief that last passed the gate. `deps`, `owns` and `satisfies` are JSON arrays,
-- `covers` maps each requirement to the digest of the text it was planned for, and `place` has the
-- brief's file and lines. `state`, `proven`, `seq` and `event` are projected from events.
CREATE TABLE packages (
  key INTEGER PRIMARY KEY,
  change INTEGER NOT NULL REFERENCES changes,
  id TEXT NOT NULL COLLATE NOCASE,
  title TEXT NOT NULL,
  wave INTEGER NOT NULL,
  agent TEXT NOT NULL,
  verify TEXT NOT NULL,
  deps TEXT NOT NULL,
  owns TEXT NOT NULL,
  satisfies TEXT NOT NULL,
  covers TEXT NOT NULL,
  digest TEXT NOT NULL,
  place TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT '',
  proven INTEGER NOT NULL DEFAULT 0,
  seq INTEGER NOT NULL DEFAULT 0,
  event INTEGER NOT NULL DEFAULT 0,
  UNIQUE (change, id)
) STRICT;
CREATE INDEX packages_open ON packages (id) WHERE state NOT IN ('done', 'canceled');

-- The history. `package` is empty for a change's own event, and `detail` is JSON. Of a subject's events
-- the one with the highest `standing` gives its state: done and archived, then canceled, then the
-- higher seq, then the less advanced state, then the id. So clones agree, whatever order they met them in.
CREATE TABLE events (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  change INTEGER NOT NULL REFERENCES changes,
  package TEXT NOT NULL COLLATE NOCASE,
  seq INTEGER NOT NULL,
  at TEXT NOT NULL,
  move TEXT NOT NULL,
  previous TEXT NOT NULL,
  state TEXT NOT NULL,
  actor TEXT NOT NULL,
  sha TEXT NOT NULL,
  command TEXT NOT NULL,
  exit_code INTEGER,
  verdict TEXT NOT NULL,
  decision TEXT NOT NULL,
  note TEXT NOT NULL,
  detail TEXT NOT NULL,
  imported INTEGER NOT NULL,
  proven INTEGER NOT NULL,
  standing TEXT GENERATED ALWAYS AS (printf('%d %019d %03d %s',
    CASE state WHEN 'done' THEN 2 WHEN 'archived' THEN 2 WHEN 'canceled' THEN 1 ELSE 0 END, seq,
    instr('accepted implementing approved verified doing planned specified draft blocked', state), id)) VIRTUAL,
  CONSTRAINT proof_needs_a_commit_and_exit_0 CHECK (NOT proven OR state <> 'verified' OR (sha <> '' AND exit_code IS 0))
) STRICT;
CREATE INDEX events_by_subject ON events (change, package, seq);

-- The requirements of each change, as they last passed the gate. A draft's have passed none yet.
-- `action` is add, amend or remove. For the last two, `base` is the digest of the living text that it started from.
CREATE TABLE requirements (
  change INTEGER NOT NULL REFERENCES changes,
  number INTEGER NOT NULL,
  capability TEXT NOT NULL,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  action TEXT NOT NULL,
  base TEXT NOT NULL
) STRICT;
CREATE INDEX requirements_by_change ON requirements (change);
CREATE INDEX requirements_by_number ON requirements (number);

-- The requirements in specs/, as a gate or a sync last saw them.
CREATE TABLE living (
  number INTEGER NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  capability TEXT NOT NULL,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  PRIMARY KEY (number, file, line)
) STRICT, WITHOUT ROWID;

-- Every text that passed a gate, by its digest. A revision adds a row and keeps the old one.
CREATE TABLE texts (
  digest TEXT NOT NULL UNIQUE,
  body TEXT NOT NULL
) STRICT;

-- Where an event's command ran and the end of its output. Neither leaves this clone.
CREATE TABLE outputs (
  event INTEGER PRIMARY KEY REFERENCES events,
  dir TEXT NOT NULL,
  output TEXT NOT NULL
) STRICT;

-- The paths that doing, verified and approved packages own, each with a final slash.
CREATE TABLE holds (
  package INTEGER NOT NULL REFERENCES packages,
  path TEXT NOT NULL,
  PRIMARY KEY (package, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX holds_by_path ON holds (path);

-- How much of the account's limits was used, in percent. An API key has no limits, so both are NULL.
CREATE TABLE usage_samples (
  key INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  five_hour_used REAL,
  five_hour_resets_at TEXT,
  seven_day_used REAL,
  seven_day_resets_at TEXT
) STRICT;

-- REPLACE deletes without firing DELETE triggers, so each insert guard also looks for the row it would replace.
-- +goose StatementBegin
CREATE TRIGGER events_insert BEFORE INSERT ON events BEGIN
  SELECT RAISE(ABORT, 'history cannot be replaced')
  WHERE EXISTS (SELECT 1 FROM events WHERE id = NEW.id) OR EXISTS (SELECT 1 FROM events WHERE key = NEW.key);
  SELECT RAISE(ABORT, 'not a legal transition')
  WHERE (NEW.proven OR NOT NEW.imported) AND NOT EXISTS (
    SELECT 1 FROM transitions
    WHERE subject = iif(NEW.package = '', 'change', 'package') AND move = NEW.move AND previous = NEW.previous AND state = NEW.state);
  SELECT RAISE(ABORT, 'the event does not follow the current state')
  WHERE NOT NEW.imported AND NEW.previous || (NEW.seq - 1) IS NOT iif(NEW.package = '',
    (SELECT state || seq FROM changes WHERE key = NEW.change),
    (SELECT state || seq FROM packages WHERE change = NEW.change AND id = NEW.package));
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER events_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'history cannot be edited'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER events_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'history cannot be deleted'); END;
-- +goose StatementEnd

-- A move's event follows the current state, so it has the highest standing. An import settles each
-- subject once, after all of its events, which halves the time of a first build.
-- +goose StatementBegin
CREATE TRIGGER project_event AFTER INSERT ON events WHEN NOT NEW.imported BEGIN
  UPDATE changes SET state = NEW.state, proven = NEW.proven, seq = NEW.seq, event = NEW.key WHERE key = NEW.change AND NEW.package = '';
  UPDATE packages SET state = NEW.state, proven = NEW.proven, seq = NEW.seq, event = NEW.key WHERE change = NEW.change AND id = NEW.package;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER project_holds AFTER UPDATE OF state, owns ON packages BEGIN
  DELETE FROM holds WHERE package = NEW.key;
  INSERT OR IGNORE INTO holds SELECT NEW.key, rtrim(value, '/') || '/' FROM json_each(NEW.owns)
  WHERE NEW.state IN ('doing', 'verified', 'approved');
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER changes_insert BEFORE INSERT ON changes
WHEN NEW.state <> '' OR EXISTS (SELECT 1 FROM changes WHERE key = NEW.key OR origin = NEW.origin)
BEGIN SELECT RAISE(ABORT, 'no state without its event'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER changes_update BEFORE UPDATE OF key, origin, state, proven, seq, event ON changes
WHEN NEW.key <> OLD.key OR NEW.origin <> OLD.origin OR NEW.event < OLD.event OR NOT EXISTS (
  SELECT 1 FROM events WHERE key = NEW.event AND (change, package, state, proven, seq) = (NEW.key, '', NEW.state, NEW.proven, NEW.seq))
BEGIN SELECT RAISE(ABORT, 'no state without its event'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER changes_delete BEFORE DELETE ON changes BEGIN SELECT RAISE(ABORT, 'history cannot be deleted'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER packages_insert BEFORE INSERT ON packages
WHEN NEW.state <> '' OR EXISTS (SELECT 1 FROM packages WHERE key = NEW.key)
  OR EXISTS (SELECT 1 FROM packages WHERE change = NEW.change AND id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'no state without its event'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER packages_update BEFORE UPDATE OF key, change, id, state, proven, seq, event ON packages
WHEN NEW.key <> OLD.key OR NEW.change <> OLD.change OR NEW.id <> OLD.id OR NEW.event < OLD.event OR NOT EXISTS (
  SELECT 1 FROM events WHERE key = NEW.event AND (change, package, state, proven, seq) = (NEW.change, NEW.id, NEW.state, NEW.proven, NEW.seq))
BEGIN SELECT RAISE(ABORT, 'no state without its event'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER packages_delete BEFORE DELETE ON packages BEGIN SELECT RAISE(ABORT, 'history cannot be deleted'); END;
-- +goose StatementEnd

-- `dotclaude sql --schema` prints the comment above each view and the one beside each of its columns.

-- One row for each change.
CREATE VIEW v_changes AS SELECT
  id, -- the change's name
  size, -- trivial, medium or large
  state, -- draft, specified, planned, implementing, accepted, archived or canceled
  proven, -- 0 if the history behind this state skipped a gate
  verify, -- the command that must pass after every merge
  touched AS updated_at -- the time of its newest event
FROM changes ORDER BY id, origin;

-- One row for each package.
CREATE VIEW v_packages AS SELECT
  c.id AS change_id, -- the change's name
  p.id, -- the package's name within its change
  p.title, -- from the brief
  p.wave, -- orders the packages of a change
  p.state, -- planned, doing, verified, approved, done, blocked or canceled
  p.proven, -- 0 if the history behind this state skipped a gate
  p.agent, -- implementer, debugger or main session
  p.verify, -- the command that proves it
  p.deps, -- JSON array of the packages it waits for
  p.owns, -- JSON array of the paths it may change
  p.satisfies -- JSON array of the requirements it delivers
FROM packages p JOIN changes c ON c.key = p.change ORDER BY c.id, p.wave, length(p.id), p.id;

-- One row for each requirement of a change, and for each in specs/ that no change wrote.
CREATE VIEW v_requirements AS SELECT
  'REQ-' || r.number AS id, -- such as REQ-7
  r.capability, -- the living spec that it belongs to
  r.name, -- the rest of its heading
  c.id AS change_id, -- the change's name, or NULL
  t.body AS text, -- what stands below the heading, as it passed the gate
  r.action -- what the change does with it: add, amend or remove; NULL without a change
FROM requirements r JOIN changes c ON c.key = r.change LEFT JOIN texts t ON t.digest = r.digest
UNION ALL
SELECT 'REQ-' || l.number, l.capability, l.name, NULL, t.body, NULL FROM living l LEFT JOIN texts t ON t.digest = l.digest
WHERE NOT EXISTS (
  SELECT 1 FROM requirements r JOIN changes c ON c.key = r.change WHERE r.number = l.number AND (r.base = '' OR c.state = 'archived'));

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
  json_extract(e.detail, '$.duration_ms') AS duration_ms -- how long the commands ran
FROM events e JOIN changes c ON c.key = e.change ORDER BY e.at, c.id, e.key;

-- The end of each verify command's output. Only the clone that ran it has the row.
CREATE VIEW v_outputs AS SELECT
  e.id AS event_id, -- joins v_events.id
  o.output -- its last 64 KiB
FROM outputs o JOIN events e ON e.key = o.event;

-- Samples of the account's usage limits.
CREATE VIEW v_usage AS SELECT
  at, -- UTC, RFC 3339
  five_hour_used, -- percent of the five-hour limit, or NULL without one
  five_hour_resets_at, -- when that window starts again
  seven_day_used, -- percent of the seven-day limit, or NULL without one
  seven_day_resets_at -- when that window starts again
FROM usage_samples;
