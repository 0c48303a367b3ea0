// Package db has the search index's queries, as sqlc generates them from the folder above.
package db
