package speccmd

import (
	"fmt"
	"strings"

	"dotclaude/internal/cli/command"
)

// annotation is one of GitHub's workflow commands, which show on a pull request's lines.
type annotation struct {
	level, file string
	line        int
	title, text string
}

func (a annotation) print(p *command.Printer) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	place := ""
	if a.file != "" {
		place = fmt.Sprintf("file=%s,line=%d,", property.Replace(a.file), a.line)
	}
	p.Line("::%s %stitle=%s::%s", a.level, place, property.Replace(a.title), data.Replace(a.text))
}
