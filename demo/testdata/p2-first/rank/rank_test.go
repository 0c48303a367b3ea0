package rank

import (
	"slices"
	"testing"
)

func TestTop(t *testing.T) {
	if got, want := Top([]string{"a", "b", "b"}, 3), []Entry{{"b", 2}, {"a", 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
