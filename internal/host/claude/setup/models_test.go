package setup

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyAListThatIsThereGainsTheModelsThatItLacks(t *testing.T) {
	tests := []struct{ text, want string }{
		{`{"model": "opus"}`, ""},
		{`{"availableModels": null}`, ""},
		{`{"model": "opus[1m]", "availableModels": ["opus", "sonnet", "haiku"]}`, "opus sonnet haiku"},
		{
			`{"model": "fable", "availableModels": ["opus", "claude-opus-5-5", "sonnet", "haiku-5"]}`,
			"opus claude-opus-5-5 sonnet haiku-5 claude-opus claude-fable",
		},
		{`{"model": "mine", "availableModels": []}`, "claude-opus claude-sonnet mine claude-haiku-5-5"},
	}
	for _, test := range tests {
		p := scratch(t)
		write(t, p.File(User), test.text)
		got := strings.Join(merge(t, p, User).Texts(key(modelsKey)), " ")
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.text, got, test.want)
		}
		roundTrip(t, p, User, test.text)
	}
}

func TestAListThatShutsOutTheUsersModelOrTheDefaultIsFound(t *testing.T) {
	p := healthy(t)
	write(t, p.File(Local), `{"model": "opus", "availableModels": ["claude-opus-5-5", "sonnet", "haiku"]}`)
	found := diagnose(t, p, "2")
	if len(found) != 2 ||
		!resembles(found[0], Finding{Message: "your model, opus,", Fix: "--scope local", Minor: true}) ||
		!resembles(found[1], Finding{Message: "every version of opus, where", Minor: true}) {
		t.Fatalf("found %+v", found)
	}
	merge(t, p, Local)
	found = diagnose(t, p, "2")
	if len(found) > 0 {
		t.Errorf("after the fix, found %+v", found)
	}
}

func TestTheFixMendsAListThatAnotherScopeNarrows(t *testing.T) {
	p := healthy(t)
	write(t, p.File(Project), `{"availableModels": ["claude-opus-5-5"]}`)
	write(t, p.File(Local), `{"availableModels": ["opus", "sonnet", "haiku"]}`)
	found := diagnose(t, p, "2")
	if len(found) != 1 || !resembles(found[0], Finding{Message: "of opus,", Fix: "--scope local", Minor: true}) {
		t.Fatalf("found %+v", found)
	}
	merge(t, p, Local)
	found = diagnose(t, p, "2")
	if len(found) > 0 {
		t.Errorf("after the fix, found %+v", found)
	}
}

func TestAModelThatTheTeamsListLacksGoesIntoTheUsersOwnFile(t *testing.T) {
	p := healthy(t)
	write(t, p.File(Project), `{"availableModels": ["opus", "sonnet", "haiku"]}`)
	write(t, p.File(Local), `{"model": "fable"}`)
	found := diagnose(t, p, "2")
	want := Finding{Message: "your model, fable,", Fix: "add claude-fable to availableModels in " + p.File(Local)}
	want.Minor = true
	if len(found) != 1 || !resembles(found[0], want) {
		t.Errorf("found %+v", found)
	}
}

const formerEditRule = "Edit(.dotclaude/spec/**)"

// mergeAsReleased makes the edits of the first release that are outdated, among some that are not.
func mergeAsReleased(t *testing.T, p Places) {
	plan, err := p.newPlan(User)
	if err != nil {
		t.Fatal(err)
	}
	editor := editor{doc: plan.file.Document}
	err = editor.merge([]want{
		{path: key(allowKey), entries: []string{"Bash(dotclaude spec *)", formerEditRule}},
		{path: key(modelsKey), value: append([]string{"claude-fable-5-1"}, agentModels()...)},
		{path: key("advisorModel"), value: "opus"},
	})
	if err != nil {
		t.Fatal(err)
	}
	plan.Changes = editor.changes
	plan.content = plan.file.Bytes()
	plan.after.Edits = editor.edits
	apply(t, plan)
}

func TestWhatTheReleaseWroteIsMendedAndStillUndone(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"model\": \"opus\"\n}\n": "",
		handWritten:                     "opus sonnet claude-haiku-5-5",
	} {
		p := scratch(t)
		write(t, p.File(User), text)
		mergeAsReleased(t, p)
		file := merge(t, p, User)
		got := strings.Join(file.Texts(key(modelsKey)), " ")
		if got != want || slices.Contains(file.Texts(key(allowKey)), formerEditRule) {
			t.Errorf("got %s", file.saved)
		}
		roundTrip(t, p, User, text)
	}
}

func TestAReleasedListThatTheUserHasChangedKeepsItsEntries(t *testing.T) {
	p := scratch(t)
	write(t, p.File(User), "{}")
	mergeAsReleased(t, p)
	write(t, p.File(User), strings.Replace(content(t, p.File(User)), "claude-fable-5-1", "mine", 1))
	got := merge(t, p, User).Texts(key(modelsKey))
	if !slices.Equal(got, slices.Concat([]string{"mine"}, agentModels(), []string{"claude-opus", "claude-sonnet"})) {
		t.Errorf("got %q", got)
	}
}
