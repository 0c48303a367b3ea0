package store

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dotclaude/internal/sys/lists"
	"dotclaude/migrations"
)

// generatedQueries returns the text of each generated query by its name.
func generatedQueries(t *testing.T) map[string]string {
	files, err := filepath.Glob("db/*.sql.go")
	must(t, err)
	queries := map[string]string{}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		must(t, err)
		for _, declaration := range file.Decls {
			if constants, ok := declaration.(*ast.GenDecl); ok && constants.Tok == token.CONST {
				text := stringConstant(t, constants)
				// The text starts with "-- name: " and the name.
				queries[strings.Fields(text)[2]] = text
			}
		}
	}
	if len(queries) == 0 {
		t.Fatal("found no query")
	}
	return queries
}

// stringConstant evaluates the first constant of a declaration.
func stringConstant(t *testing.T, declaration *ast.GenDecl) string {
	value := declaration.Specs[0].(*ast.ValueSpec).Values[0]
	info := types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	must(t, types.CheckExpr(token.NewFileSet(), nil, token.NoPos, value, &info))
	return constant.StringVal(info.Types[value].Value)
}

func queryPlan(t *testing.T, s *Store, name, query string) (steps []string) {
	rows, err := s.pool.QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+query, make([]any, 40)...)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return nil
	}
	defer rows.Close()
	for rows.Next() {
		var step string
		if err := rows.Scan(new(int), new(int), new(int), &step); err != nil {
			t.Fatal(err)
		}
		steps = append(steps, step)
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return steps
}

// sqlc leaves some arguments unreplaced and reports nothing, which only shows when the query is prepared.
func TestEveryGeneratedQueryPrepares(t *testing.T) {
	s := memory(t)
	for name, query := range generatedQueries(t) {
		queryPlan(t, s, name, query)
	}
}

func TestHotQueriesScanNoTableThatGrows(t *testing.T) {
	// These serve commands that are about the whole store, or read a table whose size is bounded.
	cold := []string{
		"ChangesAll", "RequirementsArchived", "NumberClashes", "ChangeEventCounts", "LastEventsOfStartedPackages",
		"RunsStarted", "ChangeJournals", "PackageHolders", "PackageCounts", "EventsUnproven", "LivingDeleteAll",
		"SchemaVersion", "DeliveredAt", "ChangeTypesAll",
		"CheckpointKeysUpTo", "CheckpointLiving", "ChangesMovedSince",
	}
	// These read only the index of open changes.
	allowed := map[string]string{
		"ChangesOpen":     "SCAN changes USING INDEX changes_open",
		"ChangesOpenAsOf": "SCAN c USING INDEX changes_open",
		"ProofsPending":   "SCAN c USING INDEX changes_open",
	}
	const growingTables = "changes|packages|events|requirements|living|texts|outputs|holds|runs|proofs|change_types|" +
		"work_paths"
	tableAndAlias := regexp.MustCompile(`(?i)\b(` + growingTables + `)\b(?:\s+(?:AS\s+)?(\w+))?`)
	s := memory(t)
	for name, query := range generatedQueries(t) {
		var names []string
		for _, match := range tableAndAlias.FindAllStringSubmatch(query, -1) {
			names = append(names, match[1], match[2])
		}
		for _, step := range queryPlan(t, s, name, query) {
			words := strings.Fields(step)
			scans := words[0] == "SCAN" || (words[0] == "SEARCH" && strings.Contains(step, "AUTOMATIC"))
			if scans && slices.Contains(names, words[1]) && !slices.Contains(cold, name) && step != allowed[name] {
				t.Errorf("%s: %s", name, step)
			}
		}
	}
}

func TestEachViewDescribesEachOfItsColumns(t *testing.T) {
	s := memory(t)
	const publicViews = `SELECT name FROM sqlite_schema WHERE type = 'view' AND name LIKE 'v\_%' ESCAPE '\'`
	views, err := s.Query(t.Context(), publicViews)
	if err != nil || len(views.Rows) != len(migrations.Views()) {
		t.Fatalf("the store has %v, and %d are described (%v)", views.Rows, len(migrations.Views()), err)
	}
	for _, view := range migrations.Views() {
		table, err := s.Query(t.Context(), "SELECT * FROM "+view.Name)
		described := lists.Map(view.Columns, func(c migrations.Column) string { return c.Name })
		if err != nil || view.Meaning == "" || !slices.Equal(described, table.Columns) {
			t.Errorf("%s (%q) describes %v, and has %v (%v)", view.Name, view.Meaning, described, table.Columns, err)
		}
	}
}
