package mcp

import (
	"dotclaude/internal/flow"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/spec/access"
	"dotclaude/internal/spec/records"
	"dotclaude/internal/view"
	"dotclaude/internal/view/search"
)

// tools defines each tool that mcptool names.
func (s *server) tools() map[string]tool {
	const mayTakeLong = " If the result has `job`, it is still running: call job."
	moved := []any{flow.Result{}}
	return map[string]tool{
		"status": {
			description: "Say where a change stands. `next` is what to do now, and `steps` has a step for each " +
				"open package. Start here.",
			values: []any{view.Status{}}, handler: handle(status),
		},
		"show": {
			description: "Show a change, or one package with its brief, the paths it owns, its last failure and " +
				"the review's findings.",
			values: []any{view.Change{}, view.Package{}}, handler: handle(show),
		},
		"search": {
			description: "Find words in specs, requirements, briefs, findings and notes, best first.",
			values:      []any{search.Result{}}, handler: handle(find),
		},
		"job": {
			description: "Wait for a verify, merge, check or commit that is still running, and return its result." +
				" If the result has `job` again, call again.",
			values: []any{running{}, flow.Result{}, check.Result{}, records.Result{}}, handler: handle(s.job),
		},
		"specify": {
			description: "Start a change: the first call writes templates, which `files` lists. Edit them and call " +
				"again, to take them through the gate. Call again after any later edit.",
			values: moved, handler: handle(specify),
		},
		"plan": {
			description: "Take the briefs in a large change's packages/ folder through the gate, also after an edit.",
			values:      moved, handler: handle(changeMove(access.Edit, flow.Plan)),
		},
		"implement": {
			description: "Claim a package before you work on it. Then write the code, commit it, and call verify. " +
				"After a failed verify, claim it again with a decision.",
			values: moved, handler: handle(implement),
		},
		"commit": {
			description: "Make a git commit of `paths` with `message`, also where your sandbox forbids that. " +
				"Or, with `records`, commit .dotclaude/ and nothing else. Runs the project's git hooks." + mayTakeLong,
			values: []any{running{}, records.Result{}}, handler: handle(commit),
		},
		"verify": {
			description: "Run a package's verify command and the project's tests on its committed work, and record " +
				"how they ended." + mayTakeLong,
			values: []any{running{}, flow.Result{}}, judges: true, handler: handle(verify),
		},
		"review": {
			description: "Record the review of a verified package. A reject needs findings and a decision. " +
				"An approval needs a reason if the verify left doubts.",
			values: moved, onlyAdds: true, handler: handle(review),
		},
		"merge": {
			description: "Merge an approved package into the main checkout, if the result passes the project's " +
				"commands." + mayTakeLong,
			values: []any{running{}, flow.Result{}}, judges: true, handler: handle(merge),
		},
		"accept": {
			description: "Accept a change whose packages are all done or dropped.",
			values:      moved, onlyAdds: true, handler: handle(changeMove(access.Move, flow.Accept)),
		},
		"archive": {
			description: "Write an accepted change into the living specs, and move its folder to the archive. " +
				"Then call commit with `records`.",
			values: moved, handler: handle(changeMove(access.Edit, flow.Archive)),
		},
		"check": {
			description: "Run the project's tests at HEAD, and say whether each living requirement still holds." +
				mayTakeLong,
			values: []any{running{}, check.Result{}}, judges: true, handler: handle(checkRequirements),
		},
	}
}
