package permit

import (
	"io"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// expandWords returns the arguments that the shell makes of the words in dir, if they can be told beforehand.
func expandWords(dir string, words []*syntax.Word) ([]string, bool) {
	for _, word := range words {
		if !areKnown(word.Parts, false) {
			return nil, false
		}
	}
	config := &expand.Config{
		// Any home will do that is outside the worktree.
		Env:      expand.ListEnviron("PWD="+dir, "HOME=/", "?=0"),
		ReadDir2: os.ReadDir,
		CmdSubst: func(out io.Writer, substitution *syntax.CmdSubst) error {
			text, _ := quotedText(substitution) // areKnown has checked it
			_, err := io.WriteString(out, text)
			return err
		},
	}
	args, err := expand.Fields(config, words...)
	return args, err == nil
}

// areKnown reports whether the parts of a word expand to known text, and run nothing.
func areKnown(parts []syntax.WordPart, inQuotes bool) bool {
	for _, part := range parts {
		known := false
		switch part := part.(type) {
		case *syntax.Lit:
			known = inQuotes || !expandsByShell(part.Value)
		case *syntax.SglQuoted:
			known = true
		case *syntax.DblQuoted:
			known = areKnown(part.Parts, true)
		case *syntax.ParamExp:
			known = slices.Contains([]string{"$?", "$PWD", "${PWD}"}, printed(part))
		case *syntax.CmdSubst:
			_, isText := quotedText(part)
			known = isText && inQuotes
		}
		if !known {
			return false
		}
	}
	return true
}

// expandsByShell reports whether unquoted text means something that depends on the shell: ~- and ~name are folders,
// zsh makes =name a program's path, and an old bash lets .* match "..". A range in braces can be of any size.
func expandsByShell(text string) bool {
	isNamedFolder := strings.HasPrefix(text, "~") && text != "~" && !strings.HasPrefix(text, "~/")
	isProgram := strings.HasPrefix(text, "=") && strings.Trim(text, "=") != ""
	isRange := strings.Contains(text, "{") && strings.Contains(text, "..") && !strings.Contains(text, "@{")
	for _, dotGlob := range []string{"/.*", "/.?", "/.["} {
		if strings.Contains("/"+text, dotGlob) {
			return true
		}
	}
	return isNamedFolder || isProgram || isRange
}

// quotedText returns the text of $(cat <<'EOF' ... EOF), which is how agents write a commit message.
func quotedText(substitution *syntax.CmdSubst) (string, bool) {
	if len(substitution.Stmts) != 1 {
		return "", false
	}
	statement := substitution.Stmts[0]
	if statement.Cmd == nil || printed(statement.Cmd) != "cat" || len(statement.Redirs) != 1 {
		return "", false
	}
	return hereDocument(statement.Redirs[0])
}

// hereDocument returns the text of a here-document in which nothing is expanded.
func hereDocument(redirect *syntax.Redirect) (string, bool) {
	if redirect.Op != syntax.Hdoc && redirect.Op != syntax.DashHdoc {
		return "", false
	}
	if redirect.Hdoc == nil {
		return "", true
	}
	text := redirect.Hdoc.Lit()
	return text, text != ""
}

// printed returns a node's text in one spelling, whatever spaces it was typed with.
func printed(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node) // a Builder takes every write
	return text.String()
}
