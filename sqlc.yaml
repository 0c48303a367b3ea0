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
