// Package markup builds HTML and SVG in which a string is always text.
//
// It stands in for html/template, whose use of reflection keeps the linker from dropping unused
// methods. That adds 2 MB to the binary, and time to every hook call.
package markup

import (
	"fmt"
	"html"
	"strconv"
	"strings"
)

// HTML is markup that is safe as it is. Only this package and the program's own constants make it.
type HTML string

// Attrs is attributes: a name, its value, the next name and so on. Names are the program's own.
type Attrs []any

// Text escapes a text. Control characters, which a page would hide, become their pictures, such as ␛.
func Text(text string) HTML {
	return HTML(html.EscapeString(strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' && r != '\r' {
			return '␀' + r
		}
		return r
	}, text)))
}

// El makes an element. The selector is its tag and classes, such as "p.note.small". Content is Attrs,
// HTML or a slice of it, or else any value, which is written as text.
func El(selector string, content ...any) HTML {
	tag, classes, _ := strings.Cut(selector, ".")
	var out strings.Builder
	out.WriteString("<" + tag)
	if classes != "" {
		out.WriteString(` class="` + string(Text(strings.ReplaceAll(classes, ".", " "))) + `"`)
	}
	for _, part := range content {
		attrs, _ := part.(Attrs)
		for i := 0; i < len(attrs); i += 2 {
			out.WriteString(" " + attrs[i].(string) + `="` + string(Text(format(attrs[i+1]))) + `"`)
		}
	}
	out.WriteByte('>')
	switch tag {
	case "br", "hr", "input", "link", "meta":
	default:
		write(&out, content)
		out.WriteString("</" + tag + ">")
	}
	return HTML(out.String())
}

// Join is content with no element around it.
func Join(content ...any) HTML {
	var out strings.Builder
	write(&out, content)
	return HTML(out.String())
}

// If is the content, or nothing.
func If(condition bool, content ...any) HTML {
	if !condition {
		return ""
	}
	return Join(content...)
}

// Each renders each item.
func Each[T any](items []T, render func(T) HTML) HTML {
	var out strings.Builder
	for _, item := range items {
		out.WriteString(string(render(item)))
	}
	return HTML(out.String())
}

func write(out *strings.Builder, content []any) {
	for _, part := range content {
		switch part := part.(type) {
		case nil, Attrs:
		case HTML:
			out.WriteString(string(part))
		case []HTML:
			for _, one := range part {
				out.WriteString(string(one))
			}
		default:
			out.WriteString(string(Text(format(part))))
		}
	}
}

func format(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', 1, 64)
	}
	return fmt.Sprint(value)
}
