package specfile

import "time"

// ArchiveFolder returns where a change that is archived now goes, relative to changes/.
func ArchiveFolder(id string, now time.Time) string {
	return "archive/" + now.UTC().Format(time.DateOnly) + "-" + id
}

// ImportedFile returns where an archived change keeps another tool's delta of a capability, relative to its folder.
// It is history only: no gate reads it.
func ImportedFile(capability string) string { return "imported/" + capability + ".md" }
