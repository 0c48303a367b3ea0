package natural

import "testing"

func TestNumbersCompareByValue(t *testing.T) {
	ordered := []string{
		"", "1.9.0", "1.10.0",
		"P", "P01", "P1", "P01a", "P2", "P10", "P10b4", "P99999999999999999999", "Q",
	}
	for i, a := range ordered {
		for _, b := range ordered[i+1:] {
			if Compare(a, b) >= 0 || Compare(b, a) <= 0 {
				t.Errorf("%q does not come before %q", a, b)
			}
		}
	}
}
