package drift

import (
	"strings"
	"testing"
)

func TestContrastShowsTheDifferenceOfLongTexts(t *testing.T) {
	start, end := strings.Repeat("é", 5000), strings.Repeat("z", 5000)
	got := contrast(start+"*a*\n"+end, start+"_a_\n"+end)
	before, after := "…"+strings.Repeat("é", 30), strings.Repeat("z", 56)+"…"
	want := `was "` + before + `*a*\n` + after + `", is now "` + before + `_a_\n` + after + `"`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
