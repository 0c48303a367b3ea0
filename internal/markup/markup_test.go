package markup

import "testing"

func TestAStringIsAlwaysText(t *testing.T) {
	got := El("p.a.b", Attrs{"title", `"><i>`, "x", 1.26}, "<b>&\x1b", 7, El("br"), If(false, "no"), []HTML{El("i", "'")})
	const want = `<p class="a b" title="&#34;&gt;&lt;i&gt;" x="1.3">&lt;b&gt;&amp;␛7<br><i>&#39;</i></p>`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
