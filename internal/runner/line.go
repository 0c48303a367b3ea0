package runner

import "fmt"

// Line returns the command that makes the same request again.
func (r Request) Line(change string) string {
	if r.Budget == nil {
		return r.again(change)
	}
	return r.again(change) + fmt.Sprint(" --budget ", *r.Budget)
}
