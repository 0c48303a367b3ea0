-- For sqlc alone: the hidden columns that FTS5 gives each of its tables.
ALTER TABLE words ADD COLUMN rowid INTEGER NOT NULL;
ALTER TABLE words ADD COLUMN words TEXT NOT NULL;
ALTER TABLE stems ADD COLUMN rowid INTEGER NOT NULL;
ALTER TABLE stems ADD COLUMN stems TEXT NOT NULL;
