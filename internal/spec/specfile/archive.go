package specfile

import "time"

// ArchiveFolder returns where a change that is archived now goes, relative to changes/.
func ArchiveFolder(id string, now time.Time) string {
	return "archive/" + now.UTC().Format(time.DateOnly) + "-" + id
}

// ArchivedAt returns the date in the name of a folder in archive/, if it starts with one.
func ArchivedAt(name string) (time.Time, bool) {
	const length = len(time.DateOnly)
	if len(name) <= length+1 || name[length] != '-' {
		return time.Time{}, false
	}
	date, err := time.Parse(time.DateOnly, name[:length])
	return date, err == nil
}

// ArchivedID returns the change's id in the name of a folder in archive/.
func ArchivedID(name string) string {
	if _, dated := ArchivedAt(name); dated {
		return name[len(time.DateOnly)+1:]
	}
	return name
}

// ImportedFile returns where an archived change keeps another tool's delta of a capability, relative to its folder.
// It is history only: no gate reads it.
func ImportedFile(capability string) string { return "imported/" + capability + ".md" }
