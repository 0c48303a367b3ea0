package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// call is one run of dotclaude.
type call struct {
	// command is the arguments, without --json.
	command string
	exit    int
	stdout  string
	stderr  string
	// text says that it ran without --json.
	text bool
}

// compareCall returns how this build's answer to a command differs from the release's. ids is as in comparer.
func compareCall(released, current call, ids *idPairs) []difference {
	if released.exit != current.exit {
		problem := fmt.Sprintf("was %d, and is now %d", released.exit, current.exit)
		if current.stderr != "" {
			problem += ": " + excerpt(strings.TrimSpace(current.stderr))
		}
		return []difference{{"the exit code", problem}}
	}
	c := comparer{leeway: leewayFor(released.command, ids != nil), ids: ids}
	if released.text {
		return c.compare("the output", released.stdout, current.stdout)
	}
	releasedValues, err := decodeAll(released.stdout)
	if err != nil {
		return []difference{{"the release's output", "is not JSON: " + err.Error()}}
	}
	currentValues, err := decodeAll(current.stdout)
	if err != nil {
		return []difference{{"the output", "is not JSON: " + err.Error()}}
	}
	if len(releasedValues) != len(currentValues) {
		problem := fmt.Sprintf("had %d JSON values, and now has %d", len(releasedValues), len(currentValues))
		return []difference{{"the output", problem}}
	}
	if len(releasedValues) == 1 {
		return c.compare("", releasedValues[0], currentValues[0])
	}
	return c.compare("", releasedValues, currentValues)
}

// decodeAll decodes each JSON value in the text. `log` and `drop` print several.
func decodeAll(text string) ([]any, error) {
	var values []any
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value any
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
}
