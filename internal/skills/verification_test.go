package skills

import (
	"strings"
	"testing"
)

func TestTheVerificationIsFoundAsPeopleWriteIt(t *testing.T) {
	for body, want := range map[string]string{
		"## Verification\n```sh\nmake test\n```\n":                                    "make test",
		"## Verification\n```bash\n# prove it\nmake test\n```\n":                      "# prove it\nmake test",
		"## verification:\nRun `make test`.\n## Notes\n`other`":                       "make test",
		"Verification\n---\n\n    make test\n":                                        "make test",
		"## Verification\nIt checks `a.go`:\n~~~\nmake test\n~~~\n```text\nok\n```\n": "make test",
		"## Verification\n```console\n$ make \\\n  test\nok\n```\n":                   "make \\\n  test",
		"## Verification\n1. Run:\n   ```sh\n   a &&\n   b\n   ```\n":                 "a &&\nb",
		"## Steps\n### Verification\n`step`\n## Verification\n`make test`\n":          "make test",
		"````md\n## Verification\n`example`\n````\n## Verification\n`make test`\n":    "make test",
		"## Verification\n```sh\nsh <<'E'\n$ kept\nE\n```\n<!-- `an old command` -->": "sh <<'E'\n$ kept\nE",
	} {
		got, fault := findVerification("file", body)
		if fault != nil || got.command != want {
			t.Errorf("%q: got %q, %v", body, got.command, fault)
		}
	}
}

func TestAnythingButOneCommandIsAFault(t *testing.T) {
	for body, want := range map[string]string{
		"# Title\n":                                        "file:4: has no `## Verification`",
		"```\n## Verification\n`true`\n":                   "file:4: this code block or comment is never closed",
		"## Verification\nCheck that it works.\n":          "file:4: the Verification section has no command",
		"## Verification\n## Next\n`true`\n":               "has no command",
		"## Verification\n```python\nx\n```\nSee `a.py`\n": "has no command",
		"## Verification\n```sh\n# later\n```\n":           "holds no command",
		"## Verification\n```sh\nfalse\ntrue\n```\n":       "file:5: the verification has 2 commands",
		"## Verification\n`false; true`\n":                 "has 2 commands",
		"## Verification\n`false &`\n":                     "could never fail",
		"## Verification\n`echo 'a`\n":                     "not a shell command",
		"## Verification\n`a`\nprints `b`\n":               "file:6: is a second command",
		"## Verification\n`a`\n## Verification\n`b`\n":     "file:6: is a second Verification section",
	} {
		_, fault := findVerification("file", "---\nname: n\n---\n"+body)
		if fault == nil || !strings.Contains(fault.Error(), want) {
			t.Errorf("%q: got %v, want %q", body, fault, want)
		}
	}
}
