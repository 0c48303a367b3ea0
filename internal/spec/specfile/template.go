package specfile

import (
	"embed"
	"path"
	"path/filepath"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

//go:embed templates
var templates embed.FS

func fill(name string, pairs ...string) string {
	text, _ := templates.ReadFile("templates/" + name) // embedded
	return strings.NewReplacer(pairs...).Replace(string(text))
}

// Outline is what a new change starts from.
type Outline struct {
	ID, Size, Verify string
	// Capability is empty for the default, the id.
	Capability string
	// Number is that of its first requirement.
	Number int64
}

// RequirementsTemplate returns the requirements file of a new change.
func RequirementsTemplate(capability string, number int64) string {
	return fill("requirements.md", "{capability}", capability) + fill("requirement.md", "{requirement}", store.Requirement{Number: number}.ID())
}

// WriteTemplates writes those files of a new change that are missing, and returns their paths.
func WriteTemplates(root string, o Outline) ([]string, error) {
	verify, capability := strings.TrimRight(" "+frontmatter.Quote(o.Verify), " "), o.Capability
	if capability == "" {
		capability = o.ID
	}
	pairs := []string{
		"{id}", o.ID, "{size}", o.Size, "{verify}", verify, "{capability}", capability, "{requirement}", store.Requirement{Number: o.Number}.ID(),
	}
	head, requirement := fill("change.md", pairs...), fill("requirement.md", pairs...)
	var files [][2]string
	if o.Size == store.Trivial && capability == o.ID {
		head += "\n## Requirements\n" + requirement
	} else {
		files = append(files, [2]string{"requirements/" + capability + ".md", RequirementsTemplate(capability, o.Number)})
	}
	if o.Size == store.Large {
		files = append(files, [2]string{"design.md", fill("design.md", pairs...)})
	}
	// change.md comes last, so a folder that has it is whole.
	var written []string
	for _, file := range append(files, [2]string{"change.md", head}) {
		name := path.Join(project.ChangesDir, o.ID, file[0])
		if !textfile.Exists(filepath.Join(root, name)) {
			if err := textfile.Replace(filepath.Join(root, name), []byte(file[1])); err != nil {
				return nil, err
			}
			written = append(written, name)
		}
	}
	return written, nil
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

const generatedMark = "<!-- While this line is here, `dotclaude spec specify` keeps `satisfies` and `verify` up to date. -->"

// Generated reports whether the gate wrote the brief, and so keeps it up to date.
func (b Brief) Generated() bool { return strings.Contains(b.Text, generatedMark) }

// NewBrief returns the brief that a trivial or medium change is given.
func (c *Change) NewBrief(id string) Brief {
	return ParseBrief(c.BriefFile(id), id, fill("generated.md",
		"{package}", id, "{title}", frontmatter.Quote(c.Title), "{verify}", frontmatter.Quote(c.Spec.Verify), "{dir}", c.Dir, "{mark}", generatedMark))
}

// With returns the brief with one key set to a value as it is typed.
func (b Brief) With(key, value string) Brief {
	return ParseBrief(b.Place.File, b.ID, frontmatter.Set(b.Text, key, value))
}
