package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/text/input"
)

// Group returns a command that only has subcommands. Called bare or with an unknown word, it is wrong usage.
func Group(use, short, example string, children ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:                        use,
		Short:                      short,
		Example:                    example,
		Args:                       cobra.ArbitraryArgs,
		SuggestionsMinimumDistance: 2,
		RunE:                       runGroup,
	}
	group.AddCommand(children...)
	return group
}

// AddSection adds commands that the group's help lists together, under a title that ends in a colon.
func AddSection(group *cobra.Command, title string, children ...*cobra.Command) {
	group.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, child := range children {
		child.GroupID = title
	}
	group.AddCommand(children...)
}

func runGroup(group *cobra.Command, args []string) error {
	if len(args) == 0 {
		group.PrintErr(group.UsageString())
		return input.Errorf("name a command")
	}
	word := args[0]
	similar := suggestions(group, word)
	if len(similar) == 0 {
		return input.Errorf("unknown command %q", word)
	}
	return input.Errorf("unknown command %q; did you mean %s?", word, strings.Join(similar, " or "))
}

// suggestions returns the commands of that name one level further down, and then the group's own with a similar name.
func suggestions(group *cobra.Command, word string) []string {
	var found []string
	for _, child := range group.Commands() {
		if word == "un"+child.Name() && child.Flag("remove") != nil {
			return []string{child.Name() + " --remove"}
		}
		grandchild, unmatched, _ := child.Find([]string{word}) // an unknown word is left unmatched
		if len(unmatched) == 0 {
			found = append(found, child.Name()+" "+grandchild.Name())
		}
	}
	similar := group.SuggestionsFor(word)
	slices.Sort(found)
	slices.Sort(similar)
	return append(found, similar...)
}
