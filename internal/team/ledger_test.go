package team

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode"
)

func TestALedgerForgetsItsOldestEndedClaimsAndNoneInFlight(t *testing.T) {
	l := &ledger{}
	for n := range maxKept + 10 {
		claim := Claim{Origin: "o", Change: "c", Package: fmt.Sprint("P", n), Event: "e", State: Done}
		claim.Since = time.Unix(int64(n), 0)
		if n == 0 {
			claim.State = Doing
		}
		l.put(claim)
	}
	if _, err := l.encode(); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(len(l.Claims), l.Claims[0].Package, l.Claims[1].Package); got != "1001P0P10" {
		t.Errorf("the count and the first two claims are %s", got)
	}
}

// FuzzLedger wants what was read to be safe to show, and to be written as it was read. Otherwise each sync would push.
func FuzzLedger(f *testing.F) {
	f.Add(`{"format":1,"highest":3,"changes":[{"origin":"o","name":"c","numbers":[3],"by":"\u001b[1mx"}],"claims":[
		{"origin":"o","change":"c","package":"P1","state":"doing","event":"e","paths":["a\nb"],"lease":-4,
		"since":"0000-01-01T00:00:00+10:00","note":"\u202e x"}]}`)
	f.Add(`{"format":2}`)
	f.Add(`{"format":1,"highest":-1}`)
	f.Fuzz(func(t *testing.T, text string) {
		l, err := decode(text)
		if err != nil {
			return
		}
		for _, claim := range l.Claims {
			shown := claim.Ref() + claim.Standing() + claim.Note + strings.Join(claim.Paths, "")
			if strings.ContainsFunc(shown, unicode.IsControl) {
				t.Fatalf("%q has a control character", shown)
			}
		}
		first, err := l.encode()
		if err != nil {
			return
		}
		again, err := decode(first)
		if err != nil {
			t.Fatalf("%s: %v", first, err)
		}
		if second, _ := again.encode(); second != first {
			t.Fatalf("written as\n%s\nand then as\n%s", first, second)
		}
	})
}
