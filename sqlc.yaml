version: "2"
sql:
  - engine: sqlite
    schema: [migrations, store/db/goose.sql]
    queries: queries
    gen:
      go:
        package: db
        out: store/db
        omit_unused_structs: true
        omit_sqlc_version: true
  # The search index is a database of its own, which can be thrown away.
  - engine: sqlite
    schema: [internal/view/search/schema.sql, internal/view/search/db/hidden.sql]
    queries: internal/view/search/queries.sql
    gen:
      go:
        package: db
        out: internal/view/search/db
        omit_unused_structs: true
        omit_sqlc_version: true
        emit_prepared_queries: true
