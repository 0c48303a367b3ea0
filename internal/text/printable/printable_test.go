package printable

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestLineTakesOutWhatSteers(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31mred\x1b[0m text":                    "red text",
		"\u009b2Jcleared":                            "cleared",
		"a\x1b]0;title\a b":                          "a b",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\":   "link",
		"\u009d8;;http://x\u009clink\u009d8;;\u009c": "link",
		"\x1b]never ended":                           "never ended",
		"\x1bcreset\x1b(B":                           "reset",
		"pay \u202egpj.exe\u202c \u2067now\u2069":    "pay gpj.exe now",
		" one\r\ntwo\rthree\u2028four\x00five\tsix":  "one two three four five six",
		"end\x1b":    "end",
		"raw \x9b2J": "raw \ufffd2J",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestScriptsAndEmojiStayIntact(t *testing.T) {
	for _, text := range []string{
		"נעילת חשבון\u200f (v2)", "قفل الحساب\u061c", "می\u200cخواهم",
		"👩\u200d💻 ❤\ufe0f 🇮🇱", "prix\u00a0: 5", "登录\u3000锁定",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	} {
		if got := Line(text); got != text {
			t.Errorf("Line(%q) = %q", text, got)
		}
	}
}

func TestTextKeepsItsLayout(t *testing.T) {
	if got := Text("a  b\r\n\t\x1b[1mc\n\n"); got != "a  b\n\tc\n\n" {
		t.Errorf("got %q", got)
	}
}

func TestNothingThatSteersIsLeft(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("\x1b\u009b[]\\\a\r\n0;mP \u202e\u2066é"))).Draw(t, "text")
		got := Line(text)
		if strings.ContainsFunc(got, unicode.IsControl) || strings.ContainsFunc(got, Reorders) {
			t.Fatalf("Line(%q) = %q", text, got)
		}
	})
}
