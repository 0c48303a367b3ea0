-- +goose Up

-- The paths that a package's verified work may have changed: each that its events list and, where they do not list
-- all, each that it owns. The empty path stands for the whole project. Rows are only added, so some may be needless.
-- A merge commit is here too, as `merge:` and its first digits, since every command would pay to parse one more index.
CREATE TABLE work_paths (
  path TEXT NOT NULL, change INTEGER NOT NULL, package TEXT NOT NULL, PRIMARY KEY (path, change, package)
) STRICT, WITHOUT ROWID;

INSERT OR IGNORE INTO work_paths
SELECT 'merge:' || substr(json_extract(detail, '$.merged'), 1, 4), change, package FROM events
WHERE state = 'done' AND json_extract(detail, '$.merged') <> sha;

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
