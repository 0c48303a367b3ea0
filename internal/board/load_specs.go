package board

import "dotclaude/internal/view"

func (l loader) specList() (view.SpecList, error) {
	return view.ListSpecs(l.ctx, l.ws, l.livingSpecs())
}

func (l loader) specDetail(capability string) (view.SpecDetail, error) {
	spec, err := l.livingSpec(capability)
	if err != nil {
		return view.SpecDetail{}, err
	}
	return view.ReadSpecDetail(l.ctx, l.ws, spec)
}

func (l loader) comparedHistory(id string) (view.ComparedHistory, error) {
	history, err := l.requirement(id)
	if err != nil {
		return view.ComparedHistory{}, err
	}
	return view.CompareHistory(l.ctx, l.ws, history)
}
