-- goose creates this table itself. It stands here only so that sqlc knows it.
CREATE TABLE goose_db_version (version_id INTEGER NOT NULL);
