-- name: SchemaVersion :one
SELECT CAST(coalesce(max(version_id), 0) AS INTEGER) FROM goose_db_version;
