package specfile

import (
	"cmp"
	"embed"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

//go:embed templates
var templates embed.FS

// fill returns a template with its placeholders replaced. pairs has each placeholder and its text, in turn.
func fill(name string, pairs ...string) string {
	text, _ := templates.ReadFile("templates/" + name) // embedded
	return strings.NewReplacer(pairs...).Replace(string(text))
}

// NewChange is what a new change starts from.
type NewChange struct {
	ID, Size, Verify string
	// Type is empty for the default.
	Type store.ChangeType
	// Capability is empty for the default, the id.
	Capability string
	// Number is that of its first requirement.
	Number int64
}

// RequirementsTemplate returns the requirements file of a new change.
func RequirementsTemplate(capability string, number int64) string {
	return fill("requirements.md", "{capability}", capability) + placeholderRequirement(number)
}

func placeholderRequirement(number int64) string {
	return fill("requirement.md", "{requirement}", store.Requirement{Number: number}.ID())
}

// HasPlaceholderName reports whether a requirement still has the name that the template gave it.
func (r Requirement) HasPlaceholderName() bool {
	return strings.Contains(placeholderRequirement(r.Number), r.ID()+": "+r.Name+"\n")
}

// IsPlaceholder reports whether a requirement is still the template's placeholder.
func (r Requirement) IsPlaceholder() bool {
	return strings.HasSuffix(placeholderRequirement(r.Number), "\n"+r.Source+"\n")
}

// WriteTemplates writes those files of a new change that are missing, and returns their paths.
func WriteTemplates(root string, change NewChange) ([]string, error) {
	var written []string
	for _, file := range change.files() {
		name := path.Join(project.ChangesDir, change.ID, file.name)
		target := filepath.Join(root, name)
		if textfile.Exists(target) {
			continue
		}
		if err := textfile.Replace(target, []byte(file.text)); err != nil {
			return nil, err
		}
		written = append(written, name)
	}
	return written, nil
}

// filledTemplate is a file of a new change. Its name is relative to the change's folder.
type filledTemplate struct{ name, text string }

// files returns the files of the new change. change.md comes last, so a folder that has it is whole.
func (c NewChange) files() []filledTemplate {
	capability := cmp.Or(c.Capability, c.ID)
	verify := ""
	if c.Verify != "" {
		verify = " " + frontmatter.Quote(c.Verify)
	}
	typeLine := ""
	if c.Type.OrDefault() != store.TypeFeature {
		// Only here, since the first release refuses a key that it does not know.
		typeLine = "\ntype: " + string(c.Type)
	}
	requirement := ""
	if c.Type.NeedsRequirement() {
		requirement = store.Requirement{Number: c.Number}.ID()
	}
	pairs := []string{
		"{id}", c.ID,
		"{size}", c.Size,
		"{type}", typeLine,
		"{verify}", verify,
		"{capability}", capability,
		"{requirement}", requirement,
	}
	var files []filledTemplate
	head := fill("change.md", pairs...)
	requirementsFile := "requirements/" + capability + ".md"
	switch {
	case !c.Type.NeedsRequirement() && c.Capability == "":
	case !c.Type.NeedsRequirement():
		files = append(files, filledTemplate{requirementsFile, fill("requirements.md", pairs...)})
	case c.Size == store.Trivial && capability == c.ID:
		head += "\n## Requirements\n" + placeholderRequirement(c.Number)
	default:
		files = append(files, filledTemplate{requirementsFile, RequirementsTemplate(capability, c.Number)})
	}
	if c.Size == store.Large {
		files = append(files, filledTemplate{"design.md", fill("design.md", pairs...)})
	}
	return append(files, filledTemplate{"change.md", head})
}

// SetVerify sets the command in change.md, and leaves the rest of the file as it is.
func (c *Change) SetVerify(command string) error {
	path := filepath.Join(c.Root, c.Place.File)
	old, err := textfile.ReadBytes(path, MaxFileSize)
	if err != nil {
		return err
	}
	text := frontmatter.Set(c.Texts[c.Spec.Digests["change.md"]], "verify", frontmatter.Quote(command))
	return textfile.Replace(path, textfile.Rewrite(old, text))
}

const generatedMark = "<!-- While this line is here, " +
	"`dotclaude spec specify` keeps `satisfies` and `verify` up to date. -->"

// Generated reports whether the gate wrote the brief, and so keeps it up to date.
func (b Brief) Generated() bool { return strings.Contains(b.Text, generatedMark) }

// NewBrief returns the brief that a trivial or medium change is given.
func (c *Change) NewBrief(id string) Brief {
	text := fill("generated.md",
		"{package}", id,
		"{title}", frontmatter.Quote(c.Title),
		"{verify}", frontmatter.Quote(c.Spec.Verify),
		"{mark}", generatedMark,
		"{body}", c.briefBody(c.Spec.Type),
	)
	return ParseBrief(c.BriefFile(id), id, text)
}

func (c *Change) briefBody(changeType store.ChangeType) string {
	return fill("brief-"+string(changeType.OrDefault())+".md", "{dir}", c.Dir)
}

// WithoutPointerToReason returns a brief's text for a reader who is given the change's reason, and not its files.
// Only a generated brief differs.
func WithoutPointerToReason(brief string) string {
	pointerToReason := regexp.MustCompile("## Context\n\nThe reason for the change is in `[^`\n]+`\\.\n\n")
	brief = strings.Replace(brief, generatedMark+"\n\n", "", 1)
	return pointerToReason.ReplaceAllString(brief, "")
}

// WithoutStockSteps returns a brief's text for a reader who does not build it. Steps that its author edited stay.
func WithoutStockSteps(brief string) string {
	stepsSection := regexp.MustCompile(`(?s)## Steps\n.*?\n\n`)
	for _, changeType := range store.ChangeTypes() {
		steps := stepsSection.FindString(fill("brief-" + string(changeType) + ".md"))
		brief = strings.Replace(brief, steps, "", 1)
	}
	return brief
}

// WithoutHints returns the prose of change.md or design.md without the comments that its template gave the author.
// The author's own comments stay.
func WithoutHints(prose string) string {
	commentBlock := regexp.MustCompile(`(?ms)^<!--.*?-->\n*`)
	hints := fill("change.md") + fill("design.md") + fill("requirement.md")
	return commentBlock.ReplaceAllStringFunc(prose, func(comment string) string {
		// A hint is known by its start, since names are filled in further on.
		const start = 40
		if len(comment) > start && strings.Contains(hints, comment[:start]) {
			return ""
		}
		return comment
	})
}

// Retyped returns a generated brief with the instructions for the change's type, unless its author has edited those.
func (c *Change) Retyped(b Brief) Brief {
	for _, other := range store.ChangeTypes() {
		head, found := strings.CutSuffix(b.Text, c.briefBody(other))
		if found && other != c.Spec.Type.OrDefault() {
			return ParseBrief(b.Place.File, b.ID, head+c.briefBody(c.Spec.Type))
		}
	}
	return b
}

// With returns the brief with one key set to a value as it is typed.
func (b Brief) With(key, value string) Brief {
	return ParseBrief(b.Place.File, b.ID, frontmatter.Set(b.Text, key, value))
}
