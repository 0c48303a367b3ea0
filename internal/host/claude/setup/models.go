package setup

import (
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
)

const modelsKey = "availableModels"

// agentModels are the models that the plugin's agents name.
func agentModels() []string {
	return []string{"claude-opus-5-5", "claude-sonnet-5-5", "claude-haiku-5-5"}
}

// defaultModels are the families from which Claude Code takes its default, which depends on the account.
func defaultModels() []string { return []string{"opus", "sonnet"} }

// isFamily reports whether a name stands for the newest model of a family.
func isFamily(name string) bool {
	return slices.Contains([]string{"opus", "sonnet", "haiku", "fable", "mythos"}, name)
}

// chosenModels returns what the `model` setting in force needs of a list.
func chosenModels(files []settings) []string {
	file, ok := strongest(files, key("model"))
	if !ok {
		return nil
	}
	model, _, _ := strings.Cut(file.Text(key("model")), "[") // a suffix such as [1m] names the size of the context
	switch model {
	case "", "default", "best", "opusplan":
		return nil // the default's families cover these
	}
	return []string{model}
}

// hasModelList reports whether the file restricts the models.
func hasModelList(file settings) bool { return strings.HasPrefix(file.Raw(key(modelsKey)), "[") }

// modelList returns the list in force, which Claude Code joins from every scope.
func modelList(files []settings) (list []string) {
	for _, file := range files {
		list = append(list, file.Texts(key(modelsKey))...)
	}
	return list
}

// models returns the entries that the file's own list lacks. A file without a list gets none: that admits every model.
func (plan *Plan) models(file settings) []want {
	if !hasModelList(file) {
		return nil
	}
	files, _ := plan.places.readAll()
	if file.scope == Project {
		files = []settings{file} // the team's file does not follow one person's model
	}
	list := file.Texts(key(modelsKey))
	others := modelList(lists.Filter(files, func(other settings) bool { return other.scope != file.scope }))
	var missing []string
	for _, model := range slices.Concat(defaultModels(), chosenModels(files), agentModels()) {
		// Another scope's list can take a family away from this one's alias.
		inForce := admits(slices.Concat(others, list, missing), model)
		if !inForce || !admits(slices.Concat(list, missing), model) {
			missing = append(missing, entryFor(model))
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return []want{{
		path:    key(modelsKey),
		entries: missing,
		reason: "Claude Code replaces a model that your list lacks: yours, its default or an agent's; " +
			"--keep-models leaves the list alone",
	}}
}

// entryFor returns the entry that admits a model. For a family that is the start of its ids, such as claude-opus,
// since the alias stops admitting new versions once any scope's list names one version.
func entryFor(model string) string {
	if isFamily(model) {
		return "claude-" + model
	}
	return model
}

// admits reports whether a list admits a model id or, for a family, every version that it will have.
func admits(list []string, model string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		if isFamily(entry) {
			namesVersion := func(other string) bool { return strings.Contains(other, entry+"-") }
			return strings.Contains(model, entry) && !slices.ContainsFunc(list, namesVersion)
		}
		// An entry admits each id that goes on from it, and may leave out "claude-".
		start := strings.TrimPrefix(entry, "claude-") + "-"
		return strings.HasPrefix(strings.TrimPrefix(model, "claude-")+"-", start)
	})
}

// checkModels names each model that the list in force makes Claude Code replace.
func (d *diagnosis) checkModels() {
	file, ok := lists.FindLast(d.files, hasModelList)
	if !ok {
		return
	}
	list := modelList(d.files)
	fix := applyCommand(file.scope)
	report := func(models []string, fix, format string) {
		missing := lists.Filter(models, func(model string) bool { return !admits(list, model) })
		if len(missing) > 0 {
			d.minor(fix, "%s in %s "+format, modelsKey, file.path, strings.Join(missing, ", "))
		}
	}
	chosen := chosenModels(d.files)
	fixChosen := fix
	if file.scope == Project { // setup does not write one person's model into the team's file
		entries := strings.Join(lists.Map(chosen, entryFor), ", ")
		fixChosen = "add " + entries + " to " + modelsKey + " in " + d.File(Local)
	}
	report(chosen, fixChosen, "does not admit your model, %s, or its next version; Claude Code then uses another")
	report(defaultModels(), fix, "does not admit every version of %s, where Claude Code's default model comes from")
	report(agentModels(), fix, "lacks %s; those agents silently run on your model")
}
