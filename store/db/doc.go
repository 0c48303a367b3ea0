// Package db is what sqlc generates from migrations/ and queries/.
//
// It follows the tables, so it changes from release to release and is no API. Programs outside
// this module use package store or the v_ views.
package db
