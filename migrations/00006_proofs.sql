-- +goose Up

-- The bindings of each package's verify, under today's requirement numbers. They are projected from events.
-- A row stands only while its package is verified, approved or done. `replaces` is a JSON array of tests.
CREATE TABLE proofs (
  change INTEGER NOT NULL REFERENCES changes,
  package TEXT NOT NULL COLLATE NOCASE,
  sha TEXT NOT NULL,
  at TEXT NOT NULL,
  requirement TEXT NOT NULL,
  digest TEXT NOT NULL,
  test TEXT NOT NULL,
  evidence TEXT NOT NULL,
  replaces TEXT NOT NULL,
  kept INTEGER NOT NULL
) STRICT;
CREATE INDEX proofs_by_package ON proofs (change, package);
CREATE INDEX proofs_by_requirement ON proofs (requirement);

-- The events that an earlier release imported, and so may have stored without the fields that it did not know.
-- Only these can be given another `detail`, by the import that meets their line again.
CREATE TABLE abridged (
  change INTEGER NOT NULL REFERENCES changes,
  id TEXT NOT NULL,
  PRIMARY KEY (change, id)
) STRICT, WITHOUT ROWID;
INSERT INTO abridged SELECT change, id FROM events WHERE imported;

DROP TRIGGER events_update;
-- +goose StatementBegin
CREATE TRIGGER events_update BEFORE UPDATE OF
  key, id, change, package, seq, at, move, previous, state, actor, sha, command, exit_code, verdict, decision, note, imported, proven
ON events BEGIN SELECT RAISE(ABORT, 'history cannot be edited'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER events_update_detail BEFORE UPDATE OF detail ON events
WHEN NOT EXISTS (SELECT 1 FROM abridged WHERE change = OLD.change AND id = OLD.id)
BEGIN SELECT RAISE(ABORT, 'history cannot be edited'); END;
-- +goose StatementEnd

-- One row for each test that a verified, approved or done package bound, and for each requirement that it passed
-- without one.
CREATE VIEW v_proofs AS SELECT
  c.id AS change_id, -- the change's name
  p.id AS package_id, -- the package's name within its change
  p.state, -- the package's: verified, approved or done
  nullif(f.requirement, '') AS requirement_id, -- such as REQ-7; NULL for a test of a fix that names none
  nullif(f.test, '') AS test, -- the test's id, or NULL
  f.evidence, -- without the work: failed, did-not-build, in-source, adopted or passed; with no test: exit-code or untested
  f.sha, -- the verified commit
  f.at -- the time of the verify
FROM proofs f JOIN changes c ON c.key = f.change JOIN packages p ON p.change = f.change AND p.id = f.package
WHERE p.state IN ('verified', 'approved', 'done') AND f.evidence <> 'deferred' AND NOT EXISTS (
  SELECT 1 FROM requirements r WHERE r.change = f.change AND 'REQ-' || r.number = f.requirement AND r.digest <> f.digest)
ORDER BY c.id, length(f.requirement), f.requirement, p.id, f.test;
