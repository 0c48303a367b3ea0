package workspace

// TurnFormattersOff writes the settings that keep formatters off a checkout's records, where they are missing.
// The workflow does without them, so a failure is only a warning.
func (w *Workspace) TurnFormattersOff(root string) {
	written, err := w.Project.AddFormatterFiles(root)
	if err != nil {
		w.Notifyf("formatters may rewrite the spec files, since their settings could not be written: %v", err)
	}
	if len(written) > 0 {
		w.Tell("Turned formatters off for the spec files in this clone. To share that, run: dotclaude commit")
	}
}
