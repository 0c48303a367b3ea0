package testreport

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
)

// A stored report is a header with a checksum, and then its fields, each ended by a zero byte, which none of them
// contains. encoding/gob would do, but its init function costs every hook call a quarter of a millisecond.

// storedHeader has a version that changes with the fields and with the rules for ids, so that an older result is
// not reused.
const storedHeader = "testreport 1 %08x\n"

// MarshalBinary encodes the report for a cache.
func (r *Report) MarshalBinary() ([]byte, error) {
	var body []byte
	put := func(fields ...string) {
		for _, field := range fields {
			body = append(append(body, field...), 0)
		}
	}
	put(r.unbuilt...)
	put("") // no unit is empty, so this ends them
	for _, test := range r.tests {
		put(test.ID, test.Name, test.Unit, test.File, string(test.Outcome), r.outputs[test.ID])
	}
	return append(headerOf(body), body...), nil
}

func headerOf(body []byte) []byte { return fmt.Appendf(nil, storedHeader, crc32.ChecksumIEEE(body)) }

// UnmarshalBinary decodes what MarshalBinary wrote. It fails on damaged data, and on that of another version.
func (r *Report) UnmarshalBinary(data []byte) error {
	size := len(headerOf(nil))
	if len(data) < size || string(data[:size]) != string(headerOf(data[size:])) {
		return errors.New("the stored test report is damaged, or from another version")
	}
	rest := string(data[size:])
	next := func() (field string) {
		field, rest, _ = strings.Cut(rest, "\x00")
		return field
	}
	const fieldsOfTest = 6
	*r = Report{tests: make([]Test, 0, strings.Count(rest, "\x00")/fieldsOfTest), outputs: map[string]string{}}
	for unit := next(); unit != ""; unit = next() {
		r.unbuilt = append(r.unbuilt, unit)
	}
	for rest != "" {
		test := Test{ID: next(), Name: next(), Unit: next(), File: next(), Outcome: Outcome(next())}
		r.tests = append(r.tests, test)
		if output := next(); output != "" {
			r.outputs[test.ID] = output
		}
	}
	return nil
}
