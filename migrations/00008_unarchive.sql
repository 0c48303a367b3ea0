-- +goose Up

-- An archived change can be reopened. Its state is then as proven as the archive was.
INSERT OR IGNORE INTO transitions VALUES ('change', 'reopen', 'archived', 'accepted', 0);
