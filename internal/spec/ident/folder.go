package ident

import (
	"strings"
	"time"
)

// OfFolder returns the change's id in the path of its folder, which is relative to changes/.
func OfFolder(folder string) string {
	if name, archived := strings.CutPrefix(folder, "archive/"); archived {
		return ArchivedID(name)
	}
	return folder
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
