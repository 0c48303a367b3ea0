package git

import "fmt"

// Short abbreviates a commit id for a message. Twelve digits stay unique in a large repository, so it can be typed
// back.
func Short(commit string) string { return fmt.Sprintf("%.12s", commit) }

// Label abbreviates a commit id for a page or a table, to the seven digits that code hosts turn into a link.
func Label(commit string) string { return fmt.Sprintf("%.7s", commit) }
