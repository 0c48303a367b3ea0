package search

import (
	"strings"
	"testing"

	"dotclaude/internal/view/search/db"
)

// searchOne searches one text, and returns its snippet with each match in brackets, or "" if it is not found.
func searchOne(t *testing.T, text, typed string) string {
	t.Helper()
	read := func() ([]document, error) { return []document{{Kind: Note, Body: text}}, nil }
	all := []source{{name: "one", stamp: "1", read: read}}
	var shown strings.Builder
	err := withIndex(t.Context(), ":memory:", all, func(q *db.Queries, _ []string) error {
		result, err := answer(t.Context(), q, Query{Text: typed, Limit: 1})
		if err != nil || result.Partial {
			return err
		}
		for _, hit := range result.Hits {
			for _, span := range hit.Spans {
				if span.Match {
					span.Text = "[" + span.Text + "]"
				}
				shown.WriteString(span.Text)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatalf("search %q in %q: %v", typed, text, err)
	}
	return shown.String()
}

func TestWordsAreFoundInAnyScript(t *testing.T) {
	for _, c := range []struct{ text, typed, want string }{
		{"The account is locked.", "LOCKING", "The account is [locked]."},
		{"Check the password.", "pass", "Check the [password]."},
		{"See REQ-7, not REQ-70.", "req-7", "See [REQ-7], not REQ-70."},
		{"用户登录失败五次后锁定账户。", "登录", "用户[登录]失败五次后锁定账户。"},
		{"用户登录失败五次后锁定账户。", "锁", "用户登录失败五次后[锁]定账户。"},
		{"用户登录失败五次后锁定账户。", "录登", ""},
		{"调用API接口", "api", "调用[API]接口"},
		{"パスワードを変更する", "ﾊﾟｽﾜｰﾄﾞ", "[パスワード]を変更する"},
		{"パスワードを変更する", "ハスワート", ""},
		{"비밀번호를 바꾼다", "비밀번호", "[비밀번호]를 바꾼다"},
		{"เปลี่ยนรหัสผ่านได้", "รหัสผ่าน", "เปลี่ยน[รหัสผ่าน]ได้"},
		{"La contraseña caducó.", "CONTRASENA caduco", "La [contraseña caducó]."},
		{"Un cafe\u0301 noir", "café", "Un [cafe\u0301] noir"},
		{"Die Straße", "STRASSE", "Die [Straße]"},
		{"يُقفَل الحِسَاب فورا", "حساب", "يُقفَل [الحِسَاب] فورا"},
		{"ο λογαριασμός", "ΛΟΓΑΡΙΑΣΜΟΣ", "ο [λογαριασμός]"},
		{"खाता बंद है", "खाता", "[खाता] बंद है"},
		{"login page", "ｌｏｇｉｎ", "[login] page"},
		{"## Goal\n\n- **WHEN** it\n  fails", "fails", "Goal - WHEN it [fails]"},
	} {
		got := searchOne(t, c.text, c.typed)
		if got != c.want {
			t.Errorf("%q in %q gives %q, want %q", c.typed, c.text, got, c.want)
		}
	}
}

func TestEachStartOfAWordFindsIt(t *testing.T) {
	words := []string{"configuration", "validation", "deployment", "generalizations", "dependencies", "running", "keys"}
	for _, word := range words {
		for end := 3; end <= len(word); end++ {
			got := searchOne(t, "The "+word+" of src/"+word, word[:end]+" src/"+word[:end])
			want := "The [" + word + "] of [src/" + word + "]"
			if got != want {
				t.Errorf("%q gives %q, want %q", word[:end], got, want)
			}
		}
	}
	got := searchOne(t, "The configuration is locked.", "locking configurat")
	if got != "The [configuration] is [locked]." {
		t.Errorf("an ending and a start together give %q", got)
	}
}

func TestAPhraseIsMarkedAsAWhole(t *testing.T) {
	const text = "The file in use is in the project, as the rule says."
	for typed, want := range map[string]string{
		`in the project`:           "The file in use is [in the project], as the rule says.",
		`“in the project” rules`:   "The file in use is [in the project], as the [rule] says.",
		`"the file" "the rule"`:    "[The file] in use is in the project, as [the rule] says.",
		`"project file" "says" ""`: "The [file] in use is in the [project], as the rule [says].",
	} {
		got := searchOne(t, text, typed)
		if got != want {
			t.Errorf("%s gives %q, want %q", typed, got, want)
		}
	}
}

func TestWhatIsTypedIsNeverSyntax(t *testing.T) {
	const text = "cats or dogs, not near birds"
	for typed, want := range map[string]string{
		`cats NOT dogs`:  "[cats] or [dogs, not] near birds",
		`"cats`:          "[cats] or dogs, not near birds",
		`-cats`:          "[cats] or dogs, not near birds",
		`^birds*`:        "cats or dogs, not near [birds]",
		`cats OR fish`:   "",
		`rest:cats`:      "",
		`NEAR(a b)`:      "",
		`* ( ) "" '; --`: "",
	} {
		got := searchOne(t, text, typed)
		if got != want {
			t.Errorf("%s gives %q, want %q", typed, got, want)
		}
	}
}

func TestTheSnippetShowsWhereMostWordsMeet(t *testing.T) {
	filler := strings.Repeat("and so on ", 60)
	got := searchOne(t, "A token. "+filler+"The token expires. "+filler, "token expires")
	cutAtBothEnds := strings.HasPrefix(got, "…") && strings.HasSuffix(got, "…")
	if !strings.Contains(got, "The [token expires].") || !cutAtBothEnds || len(got) > 240 {
		t.Errorf("got %q", got)
	}
}

func FuzzATextFindsItself(f *testing.F) {
	for _, seed := range []string{"plain words", "锁定 \"x\" *", "a\x00b\xff", "ﷺ ½ ㈱", "\u0301", "ـ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := searchOne(t, text, text)
		if strings.Contains(got, "[") != (len(split(text)) > 0) {
			t.Errorf("%q gives %q", text, got)
		}
	})
}
