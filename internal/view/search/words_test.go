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
		allWords, anyWord := expressions(typed)
		if _, err := match(t.Context(), q, Query{Limit: 1}, anyWord); err != nil {
			return err
		}
		result, err := match(t.Context(), q, Query{Limit: 1}, allWords)
		if err != nil {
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
