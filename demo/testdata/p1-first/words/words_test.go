package words

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	if got, want := Split("Tea, CAFÉ!"), []string{"tea", "café"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
