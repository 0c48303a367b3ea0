package sqlquery

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"dotclaude/internal/text/jsonline"
	"dotclaude/store"
)

// Result is the rows of a query's last statement.
type Result struct {
	store.Table
	Warnings []string
}

// Text returns a cell as text. NULL is empty, and a blob is an SQL literal.
func Text(cell any) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case []byte:
		return fmt.Sprintf("x'%x'", value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(cell)
}

// MarshalJSON writes the rows as an array of objects, whose keys keep the order of the columns.
func (r Result) MarshalJSON() ([]byte, error) {
	keys := uniqueNames(r.Columns)
	objects := make([]string, len(r.Rows))
	for i, row := range r.Rows {
		members := make([]string, len(row))
		for column, cell := range row {
			members[column] = jsonline.String(keys[column]) + ":" + jsonValue(cell)
		}
		objects[i] = "{" + strings.Join(members, ",") + "}"
	}
	return []byte("[" + strings.Join(objects, ",") + "]"), nil
}

// uniqueNames adds a number to each name that was used before. A join can give two columns one name.
func uniqueNames(columns []string) []string {
	var names []string
	taken := map[string]bool{}
	for _, column := range columns {
		name := column
		for n := 1; taken[name]; n++ {
			name = fmt.Sprintf("%s:%d", column, n)
		}
		taken[name] = true
		names = append(names, name)
	}
	return names
}

// jsonValue encodes a cell. JSON has no blobs and no infinity, so those become text.
func jsonValue(cell any) string {
	switch value := cell.(type) {
	case []byte:
		return jsonline.String(Text(value))
	case float64:
		if math.IsInf(value, 0) {
			return jsonline.String(Text(value))
		}
	}
	return jsonline.String(cell)
}
