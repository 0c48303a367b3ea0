package integration

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"
)

func TestStatusSaysThatItWentWithoutTheGateWhileAnotherProcessWrites(t *testing.T) {
	c := newCheckout(t, t.TempDir())
	c.run("spec", "specify", "fresh", "--size", "trivial", "--verify", "true")
	c.sh(`file=.dotclaude/spec/changes/fresh/change.md
		sed 's/^\[NEEDS.*/Users can log in./' $file > text && mv text $file`)
	const caveat = "the gate was not asked"
	if status := c.run("spec", "status", "fresh"); strings.Contains(status, caveat) {
		t.Fatalf("with no writer:\n%s", status)
	}

	writer, err := sql.Open("sqlite", "file:"+filepath.Join(c.dir, ".dotclaude", "store.db")+"?_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	tx, err := writer.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tx.Rollback() }()
	if status := c.run("spec", "status", "fresh"); !strings.Contains(status, caveat) {
		t.Fatalf("with a writer:\n%s", status)
	}
}
