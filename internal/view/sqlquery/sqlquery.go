// Package sqlquery runs a user's SQL on the store, and gives the rows as text or JSON.
package sqlquery

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// Query is SQL that has at least one statement.
type Query struct {
	text       string
	statements int
}

// Parse returns an *input.Error for text that has no statement.
func Parse(text string) (Query, error) {
	statements := countStatements(text)
	if statements == 0 {
		return Query{}, input.Errorf("give a query as the argument or on stdin; --schema lists the views")
	}
	return Query{text: text, statements: statements}, nil
}

// Run runs the query, which may only read.
func (q Query) Run(ctx context.Context, s *store.Store) (Result, error) {
	table, err := s.Query(ctx, q.text)
	if err != nil {
		return Result{}, err
	}
	result := Result{Table: table}
	if q.statements > 1 {
		warning := fmt.Sprintf("the text holds %d statements, and only the rows of the last are shown", q.statements)
		result.Warnings = append(result.Warnings, warning)
	}
	return result, nil
}

// countStatements counts the statements that are not empty. A semicolon in a comment or in quotes ends none.
func countStatements(text string) int {
	const (
		comment      = `--[^\n]*|/\*.*?(?:\*/|\z)`
		quoted       = `'[^']*'|"[^"]*"|\x60[^\x60]*\x60|\[[^\]]*\]`
		anyCharacter = `\S`
	)
	tokens := regexp.MustCompile(`(?s)` + comment + "|" + quoted + "|" + anyCharacter)
	count := 0
	previous := ";"
	for _, token := range tokens.FindAllString(text, -1) {
		if strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*") {
			continue
		}
		if previous == ";" && token != ";" {
			count++
		}
		previous = token
	}
	return count
}
