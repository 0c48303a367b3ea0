package team

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"dotclaude/internal/text/printable"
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
	if err := l.tidy(); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(len(l.Claims), l.Claims[0].Package, l.Claims[1].Package); got != "1001P0P10" {
		t.Errorf("the count and the first two claims are %s", got)
	}
}

func TestALedgersHighestNumberIsNotBelowOneThatIsReserved(t *testing.T) {
	l, err := decode(`{"format":1,"highest":3,"changes":[{"origin":"o","numbers":[-1,7,999999999999999999]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(l.Highest, l.Changes[0].Numbers); got != "7 [7]" {
		t.Errorf("the highest number and those reserved are %s", got)
	}
}

// FuzzLedger wants what was read to be safe to show, and to be written as it was read. Otherwise each sync would push.
func FuzzLedger(f *testing.F) {
	const header = "c0 commit 1\nb0 blob 1\n"
	f.Add(header + `{"format":1,"highest":3,
		"changes":[{"origin":"o","name":"c","numbers":[3],"by":"\u001b[1mx"},{"origin":"i","numbers":[],"import":true}],
		"claims":[{"origin":"o","change":"c","package":"P1","state":"doing","event":"e","paths":["a\nb"],"lease":-4,
		"since":"0000-01-01T00:00:00+10:00","note":"\u202e x","machine":"m\r","clone":"\u009b"},
		{"origin":"o","change":"c","package":"archive","state":"done","event":"f","reopens":1,"stuck":true}]}`)
	f.Add(header + `{"format":2}`)
	f.Add(header + `{"format":1,"highest":-1}`)
	f.Add(header + `{"format":1,"claims":[{"since":"\u001b"}]}`)
	f.Add("c0 tag 1\nb0 tree 1\n")
	f.Add(Ref + " missing\n" + Ref + ":" + ledgerFile + " missing\n")
	f.Fuzz(func(t *testing.T, listed string) {
		_, l, err := parseListing(listed)
		if err != nil {
			checkPrintable(t, err.Error())
			return
		}
		for _, claim := range l.Claims {
			checkPrintable(t, claim.Origin, claim.Ref(), claim.Standing(), claim.Note, claim.Event, claim.Clone)
			checkPrintable(t, claim.Paths...)
		}
		for _, r := range l.Changes {
			checkPrintable(t, r.Origin, r.String(), r.nameTaken(r.Name, "").Message)
			if slices.ContainsFunc(r.Numbers, func(number int64) bool { return number < 0 || number > l.Highest }) {
				t.Fatalf("%d are reserved, and the highest is %d", r.Numbers, l.Highest)
			}
		}

		tidied := l.clone()
		if err := tidied.tidy(); err != nil || !reflect.DeepEqual(tidied, l) {
			t.Fatalf("read as\n%#v\nand tidied to\n%#v (%v)", l, tidied, err)
		}
		text, err := l.encode()
		if err != nil {
			return
		}
		if again, err := decode(text); err != nil || !reflect.DeepEqual(again, l) {
			t.Fatalf("%#v\nis written as\n%s\nand read as\n%#v (%v)", l, text, again, err)
		}
	})
}

func checkPrintable(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.ContainsFunc(text, unicode.IsControl) || strings.ContainsFunc(text, printable.Reorders) {
			t.Fatalf("%q has a control character", text)
		}
	}
}
