package headless

import (
	"math"
	"time"

	"github.com/tidwall/gjson"
)

// Figure returns a count, a price or a time that a host reported, or 0 for a value that can be none of these.
func Figure(value gjson.Result) float64 {
	const largest = 1e11
	if value.Num < 0 || value.Num > largest {
		return 0
	}
	return value.Num
}

// Sum adds up the counts at those paths of an object.
func Sum(object gjson.Result, paths ...string) int64 {
	var total int64
	for _, path := range paths {
		total += int64(Figure(object.Get(path)))
	}
	return total
}

// UnixTime returns a time that a host reported in seconds, or zero.
func UnixTime(value gjson.Result) time.Time {
	seconds := int64(Figure(value))
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// RoundDollars takes the noise of floating point out of a sum.
func RoundDollars(dollars float64) float64 { return math.Round(dollars*1e9) / 1e9 }
