// Package stack spares a short-lived process the growing of its stacks.
package stack

// Reserve grows the calling goroutine's stack to the size that compiling a query needs. Call it first in a goroutine
// that will use the store.
//
// A stack starts small, and each time that it doubles the runtime rewrites every frame on it. Deep inside SQLite that
// costs `status` a twentieth of its time, and here next to nothing.
func Reserve() { largeFrame(-1) }

// largeFrame needs room for its array, but never touches it when given -1.
//
//go:noinline
func largeFrame(i int) byte {
	if i < 0 {
		return 0
	}
	var frame [40 << 10]byte
	frame[i] = 1
	return frame[i/2]
}
