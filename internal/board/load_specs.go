package board

import (
	"fmt"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/view"
)

func (l loader) specList() (view.SpecList, error) {
	return view.ListSpecs(l.ctx, l.ws, specfile.ReadLiving(l.ws.Project.Main))
}

func (l loader) specDetail(capability string) (view.SpecDetail, error) {
	spec := specfile.ReadSpec(l.ws.Project.Main, capability)
	if !spec.Found && len(spec.Faults) == 0 {
		return view.SpecDetail{}, notFoundError(fmt.Sprintf("no living spec is named %q", capability))
	}
	return view.ReadSpecDetail(l.ctx, l.ws, spec)
}

func (l loader) comparedHistory(id string) (view.ComparedHistory, error) {
	number, ok := specfile.Number(strings.ToUpper(id))
	if !ok {
		return view.ComparedHistory{}, notFoundError(fmt.Sprintf("%q is no requirement's id", id))
	}
	history, err := view.ReadRequirementHistory(l.ctx, l.ws, number)
	if err != nil {
		return view.ComparedHistory{}, err
	}
	return view.CompareHistory(l.ctx, l.ws, history)
}
