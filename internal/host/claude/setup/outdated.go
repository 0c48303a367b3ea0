package setup

// isOutdated reports whether an earlier release made the edit, and the snippet no longer wants it.
func (o Options) isOutdated(e edit) bool {
	switch e.Path.String() {
	case allowKey:
		return e.Entry == "Edit(.dotclaude/spec/**)" // it followed the shell's folder
	case modelsKey:
		// The whole list was replaced by fixed versions, which shut out newer ones.
		return !o.KeepModels && e.Entry == "" && !e.addsContainer()
	}
	return false
}
