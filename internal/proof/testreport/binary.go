package testreport

import (
	"bytes"
	"encoding/gob"
	"fmt"
)

// storedVersion changes with the stored fields and with the rules for ids, so that an older result is not reused.
const storedVersion = 1

type storedReport struct {
	Version int
	Tests   []Test
	Unbuilt []string
	Outputs map[string]string
}

// MarshalBinary encodes the report for a cache.
func (r *Report) MarshalBinary() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(storedReport{storedVersion, r.tests, r.unbuilt, r.outputs})
	return data.Bytes(), err
}

// UnmarshalBinary decodes what MarshalBinary wrote. It fails on damaged data, and on that of another version.
func (r *Report) UnmarshalBinary(data []byte) error {
	var stored storedReport
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored); err != nil {
		return fmt.Errorf("read a stored test report: %w", err)
	}
	if stored.Version != storedVersion {
		return fmt.Errorf("read a stored test report: it has version %d, not %d", stored.Version, storedVersion)
	}
	*r = Report{stored.Tests, stored.Unbuilt, stored.Outputs}
	return nil
}
