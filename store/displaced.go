package store

// Displaced is what the living specs and proofs had of a requirement before an archive changed it, so that a reopen
// can put that back. The earlier text is not here, since the change's bases have it. On a reopen, it says where one of
// the change's new requirements stood, for the next archive. The store only records it; see [Detail.Displaced].
type Displaced struct {
	// Number, Capability and Digest are those of the living requirement.
	Number     int64  `json:"number"`
	Capability string `json:"capability"`
	Digest     string `json:"digest"`
	// Follows and Headings say where a removed requirement stood: that many other headings below the requirement with
	// this number, or for 0 below the start of the file.
	Follows  int64 `json:"follows,omitempty"`
	Headings int   `json:"headings,omitempty"`
	// Proofs is its entry in the living proofs, as it was typed.
	Proofs string `json:"proofs,omitempty"`
}
