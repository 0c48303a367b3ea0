package checkout

import (
	"dotclaude/internal/project"
	"dotclaude/store"
)

// Approval returns the verdict with which this process would approve the verified commit, as yet without a reason.
// A fault in config.yaml is left to the merge, which refuses it.
func (k Work) Approval() (store.Verdict, error) {
	config, _, err := k.Config()
	return store.Verdict{
		Approve: true, SHA: k.Verified.SHA,
		ByAgent: k.w.Project.RunByAgent(), NeedsIndependence: config.Review == project.IndependentReview,
	}, err
}
