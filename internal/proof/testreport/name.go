package testreport

// CanMean reports whether a name, as a person types it, can stand for the test with the id. It is for a caller that has
// no report to [Report.Find] the name in.
func CanMean(name, id string) bool { return name == id || hasTail(id, name) }
