package hook

import (
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/text/frontmatter"
)

// packageLine matches a line such as "Package: login/P1", in whatever Markdown a model puts around it.
// A bare name must look like P1, since "Package: lodash" is ordinary prose.
const (
	markupPattern = "[ \t\u00a0*_`\"']*"
	idPattern     = `[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?`
	refPattern    = idPattern + `/` + idPattern + `|[Pp]\d+[A-Za-z0-9]*`
	refEndPattern = `(?:$|[^\w/.-]|[._]+(?:$|\s))`
	labelPattern  = markupPattern + `(?i:package)` + markupPattern + `:` + markupPattern
	packageLine   = `(?m)^[ \t>#+-]*` + labelPattern + `(` + refPattern + `)` + refEndPattern
)

// maxFrontMatter is the size, in bytes, of the largest block of a prompt that is parsed as a brief's front matter.
const maxFrontMatter = 64 << 10

// namedPackages returns the packages that a spawn's prompt names, each once: those on `Package:`
// lines, or else those whose brief it contains.
func namedPackages(prompt string) []string {
	prompt = strings.ReplaceAll(strings.TrimPrefix(prompt, "\uFEFF"), "\r\n", "\n")
	var refs []string
	// Compiled here, because every hook call would pay for a package-level regexp.
	for _, match := range regexp.MustCompile(packageLine).FindAllStringSubmatch(prompt, -1) {
		refs = append(refs, match[1])
	}
	if len(refs) == 0 {
		refs = briefIDs(prompt)
	}
	slices.SortFunc(refs, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(refs, strings.EqualFold)
}

// briefIDs returns the id of each brief whose front matter the prompt contains.
func briefIDs(prompt string) []string {
	numbered := regexp.MustCompile(`^P\d`)
	blocks := regexp.MustCompile(`(?m)^---[ \t]*$`).Split(prompt, -1)
	var ids []string
	for _, block := range blocks[1:] {
		if !strings.HasPrefix(block, "\n") || len(block) > maxFrontMatter {
			continue
		}
		brief := frontmatter.Parse("---" + block + "---\n")
		id := brief.Field("id").Text()
		kind := brief.Field("kind").Text()
		if id != "" && (kind == "package" || kind == "" && numbered.MatchString(id)) {
			ids = append(ids, id)
		}
	}
	return ids
}
