package store

import (
	"context"
	"errors"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Table is the result of a query. A cell is nil, an int64, a float64, a string or a []byte.
type Table struct {
	Columns []string
	Rows    [][]any
}

// Query runs a user's SQL, which may only read.
func (s *Store) Query(ctx context.Context, query string) (Table, error) {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return Table{}, s.explain(err)
	}
	defer conn.Close()
	// mode=ro and query_only would still let ATTACH and VACUUM INTO write other files.
	authorize := func(rule sqlite.AuthorizerFn) error {
		return conn.Raw(func(driver any) error {
			return driver.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(rule)
		})
	}
	if err := authorize(readsOnly); err != nil {
		return Table{}, err
	}
	defer func() { _ = authorize(nil) }() // removing one cannot fail

	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return Table{}, s.explainQuery(err)
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return Table{}, err
	}
	table := Table{Columns: columns}
	for rows.Next() {
		row := make([]any, len(table.Columns))
		cells := make([]any, len(row))
		for i := range row {
			cells[i] = &row[i]
		}
		if err := rows.Scan(cells...); err != nil {
			return Table{}, err
		}
		table.Rows = append(table.Rows, row)
	}
	return table, s.explainQuery(rows.Err())
}

func (s *Store) explainQuery(err error) error {
	if resultCode(err) == sqlite3.SQLITE_AUTH {
		return errors.New("not authorized: this query is read-only, " +
			"and only the moves of `dotclaude spec` change the store")
	}
	return s.explain(err)
}

func readsOnly(action sqlite.AuthorizerActionCode, name, argument, _, _ string) sqlite.AuthorizerReturnCode {
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
		return sqlite.AuthorizerOK
	case sqlite.AuthPragma:
		describing := strings.Fields(`table_info table_xinfo table_list index_list index_info index_xinfo
			foreign_key_list foreign_key_check integrity_check quick_check`)
		settings := strings.Fields(`journal_mode synchronous foreign_keys busy_timeout user_version
			page_count page_size freelist_count compile_options`)
		name = strings.ToLower(name)
		if slices.Contains(describing, name) || (argument == "" && slices.Contains(settings, name)) {
			return sqlite.AuthorizerOK
		}
	}
	return sqlite.AuthorizerDeny
}
