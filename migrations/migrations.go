// Package migrations contains the store's schema as goose SQL. A released migration is never edited.
package migrations

import "embed"

// Files contains the migrations, each named <version>_<subject>.sql.
//
//go:embed *.sql
var Files embed.FS
