package search

import (
	"database/sql"
	"path/filepath"
	"testing"

	"dotclaude/internal/view/search/db"
)

func TestAnIndexOfTheFirstFormatIsBuiltAgain(t *testing.T) {
	file := filepath.Join(t.TempDir(), "search.db")
	old, err := sql.Open("sqlite", file)
	if err != nil {
		t.Fatal(err)
	}
	// Its stamp is current, so only the format says that the source must be read.
	_, err = old.ExecContext(t.Context(), `CREATE TABLE sources (name TEXT PRIMARY KEY, stamp TEXT NOT NULL);
		INSERT INTO sources VALUES ('one', '1');
		PRAGMA user_version = 1`)
	if err != nil {
		t.Fatal(err)
	}
	if err := old.Close(); err != nil {
		t.Fatal(err)
	}
	read := func() ([]document, error) { return []document{{Kind: Note, Body: "validation"}}, nil }
	var result Result
	all := []source{{name: "one", stamp: "1", read: read}}
	err = withIndexFile(t.Context(), file, all, func(q *db.Queries, _ []string) (err error) {
		result, err = answer(t.Context(), q, Query{Text: "validati", Limit: 1})
		return err
	})
	if err != nil || result.Total != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}
