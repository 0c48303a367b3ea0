-- +goose Up

-- The record of one skill folder. Nothing here changes as time passes: skill_wear applies the clock.
CREATE TABLE skills (
  path TEXT NOT NULL PRIMARY KEY, -- relative to the project, or after ~/
  name TEXT NOT NULL,
  learned INTEGER NOT NULL CONSTRAINT learned_is_boolean CHECK (learned IN (0, 1)),
  pinned INTEGER NOT NULL DEFAULT 0 CONSTRAINT pinned_is_boolean CHECK (pinned IN (0, 1)),
  -- In hundredths, so that it meets the archive threshold exactly. As of active_at.
  points INTEGER NOT NULL DEFAULT 50 CONSTRAINT points_in_range CHECK (points BETWEEN 10 AND 100),
  loads INTEGER NOT NULL DEFAULT 0,
  successes INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  -- What had not faded of the successes and of the failures, as of changed_at.
  credit REAL NOT NULL DEFAULT 0,
  debit REAL NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  active_at TEXT NOT NULL, -- the last load, success or change of the pin
  changed_at TEXT NOT NULL, -- the same, or the last failure
  loaded_at TEXT,
  archived_at TEXT
) STRICT;

-- One row for each pass of the curator.
CREATE TABLE skill_curations (
  at TEXT NOT NULL PRIMARY KEY
) STRICT;

-- The days 0 to 365, after which a score no longer moves. A view takes no argument, so those below
-- have a row for each age, and a reader picks the one for its own clock.
CREATE TABLE skill_ages (
  days INTEGER NOT NULL PRIMARY KEY
) STRICT;

INSERT INTO skill_ages (days)
WITH RECURSIVE counted AS (SELECT 0 AS n UNION ALL SELECT n + 1 AS n FROM counted WHERE n < 365)
SELECT n FROM counted;

-- What is left of a record, age UTC days after changed_at. A pin stops decay and fading.
CREATE VIEW skill_wear AS SELECT
  s.path,
  a.days AS age,
  -- 0.05 less for each full week after 14 idle days, down to 0.10.
  CAST(max(10, s.points - 5 * (1 - s.pinned) * (max(0,
    a.days + unixepoch(s.changed_at) / 86400 - unixepoch(s.active_at) / 86400 - 14) / 7)) AS INTEGER) AS points,
  CAST(CASE WHEN a.days + unixepoch(s.changed_at) / 86400 - unixepoch(s.loaded_at) / 86400 <= 14
    THEN 0.15 ELSE 0 END AS REAL) AS recency,
  -- The share of the track record that counts: all for 90 days, none after 365.
  CAST(max(s.pinned, min(1, (365 - a.days) / 275.0)) AS REAL) AS kept
FROM skills s CROSS JOIN skill_ages a;

-- The parts of a score at each age.
CREATE VIEW skill_parts AS SELECT
  w.path, w.age, w.points, w.recency, w.kept, s.pinned,
  CAST(round(sign(s.credit - s.debit) * min(0.3, 0.15 * log10(1 + abs(s.credit - s.debit) * w.kept)), 6) AS REAL) AS effectiveness,
  CAST(round(1 - 2 / (5 + (s.credit + s.debit) * w.kept), 6) AS REAL) AS confidence
FROM skill_wear w JOIN skills s ON s.path = w.path;

-- The score at each age, and whether it has fallen to the curator's threshold.
CREATE VIEW skill_scores AS SELECT
  path, age, points, recency, kept, effectiveness, confidence,
  CAST(round(points / 100.0 + recency + effectiveness, 6) AS REAL) AS score,
  CAST(pinned = 0 AND round(points / 100.0 + recency + effectiveness, 6) <= 0.15 AS INTEGER) AS spent
FROM skill_parts;

-- One row for each skill that has a record, scored as of now.
CREATE VIEW v_skills AS SELECT
  s.name, -- as it was when the record last changed
  s.path, -- its folder, relative to the project or after ~/
  c.score, -- salience + recency + effectiveness
  c.points / 100.0 AS salience, -- 0.1 to 1: rises with loads, decays while idle
  c.recency, -- 0.15 for 14 days after a load
  c.effectiveness, -- -0.3 to 0.3, from successes less failures
  c.confidence, -- from 0.6 towards 1 with the number of outcomes; only breaks ties
  s.loads, -- how often it was loaded, typed or called
  s.successes, -- all that were recorded, faded or not
  s.failures, -- likewise
  s.learned, -- 1 if `skill create` made it
  s.pinned, -- 1 if it neither decays nor is archived
  s.created_at, -- when the record began
  s.loaded_at, -- the last load, or NULL
  s.archived_at -- NULL unless it was archived
FROM skills s JOIN skill_scores c ON c.path = s.path
  AND c.age = max(0, min(365, unixepoch('now') / 86400 - unixepoch(s.changed_at) / 86400));

-- +goose Down

DROP VIEW v_skills;
DROP VIEW skill_scores;
DROP VIEW skill_parts;
DROP VIEW skill_wear;
DROP TABLE skill_ages;
DROP TABLE skill_curations;
DROP TABLE skills;
