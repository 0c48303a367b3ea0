package hook

import (
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/text/frontmatter"
)

// namedPackages returns the packages that a spawn's prompt names, each once: those on `Package:`
// lines, or else those whose brief it holds.
func namedPackages(prompt string) []string {
	prompt = strings.ReplaceAll(strings.TrimPrefix(prompt, "\uFEFF"), "\r\n", "\n")
	// Models dress the line in Markdown. A bare name must look like P1, since "Package: lodash" is ordinary prose.
	const dress, id = "[ \t\u00a0*_`\"']*", `[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?`
	line := regexp.MustCompile(`(?m)^[ \t>#+-]*` + dress + `(?i:package)` + dress + `:` + dress + `(` + id + `/` + id + `|[Pp]\d+[A-Za-z0-9]*)(?:$|[^\w/.-]|[._]+(?:$|\s))`)
	var refs []string
	for _, match := range line.FindAllStringSubmatch(prompt, -1) {
		refs = append(refs, match[1])
	}
	if len(refs) == 0 {
		refs = briefIDs(prompt)
	}
	slices.SortFunc(refs, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(refs, strings.EqualFold)
}

func briefIDs(prompt string) (ids []string) {
	numbered := regexp.MustCompile(`^P\d`)
	for _, block := range regexp.MustCompile(`(?m)^---[ \t]*$`).Split(prompt, -1)[1:] {
		if !strings.HasPrefix(block, "\n") || len(block) > 64<<10 {
			continue
		}
		brief := frontmatter.Parse("---" + block + "---\n")
		id, kind := brief.Field("id").Text(), brief.Field("kind").Text()
		if id != "" && (kind == "package" || kind == "" && numbered.MatchString(id)) {
			ids = append(ids, id)
		}
	}
	return ids
}
