package testreport

import (
	"slices"
	"testing"
)

func TestFindTakesAnIDANameOrATail(t *testing.T) {
	for _, c := range []struct {
		fixture, name string
		want          []string
	}{
		{"stdout/go.json", "TestPass", []string{"example.com/shop/ok.TestPass"}},
		{"stdout/go.json", "slow.TestA", []string{"example.com/shop/slow.TestA"}},
		{"stdout/go.json", "TestTable/one_item", []string{"example.com/shop/ok.TestTable/one_item"}},
		{"stdout/go.json", "Pass", nil},
		{"stdout/go.json", "", nil},
		{"stdout/jest.json", "adds", []string{"a.test.js > adds", "sub/b.test.js > adds"}},
		{"stdout/jest.json", "b.test.js > adds", []string{"sub/b.test.js > adds"}},
		{"stdout/jest.json", "empty > is free", []string{"a.test.js > cart > empty > is free"}},
		{"stdout/jest.json", "free", nil},
		{"files/pytest-xunit1.xml", "TestEmpty::test_is_free",
			[]string{"tests/test_a.py::TestCart::TestEmpty::test_is_free"}},
	} {
		var got []string
		for _, test := range readFixture(t, c.fixture).Find(c.name) {
			got = append(got, test.ID)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s, %q: got %q, want %q", c.fixture, c.name, got, c.want)
		}
	}
	report := mustRead(t, asStdout(t, "ok 1 - adds\nok 2 - cart > adds\n1..2\n"))
	if found := report.Find("adds"); len(found) != 1 || found[0].ID != "adds" {
		t.Errorf("an exact id found %v", found)
	}
}

func TestDidNotBuildLooksAtTheUnit(t *testing.T) {
	for _, c := range []struct {
		fixture string
		test    Test
		want    bool
	}{
		{"stdout/go.json", Test{Unit: "example.com/shop/vet"}, true},
		{"stdout/go.json", Test{Unit: "example.com/shop/vet/inner"}, false},
		{"stdout/go.json", Test{Unit: "example.com/shop/exits"}, false},
		{"stdout/node24.tap", Test{ID: "new"}, true},
		{"stdout/node24.tap", Test{ID: "adds"}, false},
		{"stdout/mocha.tap", Test{ID: "new"}, false},
		{"files/pytest-xunit1.xml", Test{Unit: "tests/conf/deep/test_c.py"}, true},
		{"files/pytest-xunit2.xml", Test{Unit: "tests/conf/test_c.py"}, true},
		{"files/pytest-xunit2.xml", Test{Unit: "tests/test_c.py"}, false},
	} {
		if got := readFixture(t, c.fixture).DidNotBuild(c.test); got != c.want {
			t.Errorf("%s, %+v: got %v", c.fixture, c.test, got)
		}
	}
	if !mustRead(t, asStdout(t, "# file: .\n")).DidNotBuild(Test{ID: "shop > adds", Unit: "shop"}) {
		t.Error("a test built although nothing did")
	}
}

func TestOutcomeOfAnUnreachedTestIsNotRun(t *testing.T) {
	report := readFixture(t, "stdout/go.json")
	for name, want := range map[string]Outcome{"TestA": Passed, "TestB": Failed, "TestC": NotRun, "TestPar": NotRun} {
		if got := report.Outcome("example.com/shop/exits." + name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestStoredReportComesBackWholeOrNotAtAll(t *testing.T) {
	for _, name := range []string{"stdout/jest.json", "stdout/jest-no-match.json"} {
		report := readFixture(t, name)
		data, err := report.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		var back Report
		if err := back.UnmarshalBinary(data); err != nil || listing(&back) != listing(report) {
			t.Errorf("%s: got %v and\n%s", name, err, listing(&back))
		}
		if err := back.UnmarshalBinary(data[:len(data)-1]); err == nil {
			t.Errorf("%s: damaged data was read", name)
		}
	}
}
