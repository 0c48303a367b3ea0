package hook

import (
	"strings"
	"testing"
)

func TestNamedPackages(t *testing.T) {
	for prompt, want := range map[string]string{
		"Package: login/P1": "login/P1",
		"Please do this.\r\nPackage: 1.10.0/P01b4\r\nThanks.": "1.10.0/P01b4",
		"\uFEFFPackage: P7":                     "P7",
		"  - **Package:** `login/P1`.":          "login/P1",
		"## package:\u00a0login/P1 (the form)":  "login/P1",
		"_Package: login/P1_":                   "login/P1",
		"Package: login/P1.\nPackage: LOGIN/p1": "login/P1",
		"Package: login/P2\nPackage: login/P1":  "login/P1 login/P2",

		"---\nid: P4\n---\n## Goal": "P4",
		"Do it:\n\n---\nkind: package\nid: \"api\"\ntitle: a: `b`\n---\ntext": "api",
		"Intro\n\n---\n\n---\r\nid: P01a\r\n---\r\n":                          "P01a",
		"Package: login/P2\n---\nid: P2\n---\n":                               "login/P2",

		"Update the Package: login/P1 docs":      "",
		"Package: lodash":                        "",
		"Package: example.com/owner/name":        "",
		"Package: <change>/<P>":                  "",
		"package main\n":                         "",
		"---\nkind: change\nid: P1-login\n---\n": "",
		"---\nid: 7\n---\n":                      "",
	} {
		got := strings.Join(namedPackages(prompt), " ")
		if got != want {
			t.Errorf("%q: got %q, want %q", prompt, got, want)
		}
	}
}
