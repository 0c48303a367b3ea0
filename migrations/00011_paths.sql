-- +goose Up

-- The paths that a package's verified work may have changed: each that its events list and, where they do not list
-- all, each that it owns. The empty path stands for the whole project. Rows are only added, so some may be needless.
CREATE TABLE work_paths (
  path TEXT NOT NULL, change INTEGER NOT NULL, package TEXT NOT NULL, PRIMARY KEY (path, change, package)
) STRICT, WITHOUT ROWID;

-- With `=` here, SQLite would compile a statement that compares `state` with a parameter again for each value.
CREATE INDEX events_by_merge ON events (json_extract(detail, '$.merged')) WHERE state GLOB 'done';

INSERT OR IGNORE INTO work_paths
SELECT named.value, e.change, e.package FROM events e, json_tree(e.detail) named
WHERE e.state IN ('verified', 'done')
  AND (named.path = '$.generated' OR (named.key = 'path' AND named.path GLOB '$.*edits*'));

-- An owned path is looked up in Unicode's composed form, which SQL cannot make. So one that is not ASCII stands for all.
INSERT OR IGNORE INTO work_paths
SELECT iif(owned.value GLOB '*[^ -~]*', '', coalesce(rtrim(owned.value, '/'), '')), p.change, p.id
FROM packages p LEFT JOIN json_each(p.owns) owned
WHERE EXISTS (
  SELECT 1 FROM events e WHERE e.change = p.change AND e.package = p.id AND e.state IN ('verified', 'done')
    AND (json_extract(e.detail, '$.after') IS NULL OR json_extract(e.detail, '$.edits_digest') IS NOT NULL));
