-- +goose Up

INSERT OR IGNORE INTO transitions VALUES
  -- A done package goes back to work, and takes an accepted change with it.
  ('package', 'reopen', 'done', 'doing', 1),
  ('change', 'implement', 'accepted', 'implementing', 0),
  -- A merge whose command failed can be tried again. The gate allows that only right after such a merge.
  ('package', 'merge', 'doing', 'done', 0),
  ('package', 'merge', 'doing', 'doing', 1);
