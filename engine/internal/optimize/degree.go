package optimize

import (
	"slices"
	"strconv"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// mostDegree keeps a mistyped degree from starting workers without end.
const mostDegree = 256

// setDegree takes the number of workers from a PARALLEL hint, or else from the highest degree
// set on a table of the query. With neither, the session's setting holds.
func setDegree(o *optimizer) {
	degree, cause := 0, "table property"
	for _, scan := range o.scans() {
		degree = max(degree, scan.Table.Describe().Degree)
	}
	for _, h := range o.hints {
		switch h.Name {
		case "NO_PARALLEL", "NOPARALLEL":
			degree, cause = 1, "hint"
		case "PARALLEL":
			if n, ok := o.hintedDegree(h); ok {
				degree, cause = n, "hint"
			}
		}
	}
	if degree > mostDegree {
		degree, cause = mostDegree, "degree limit"
	}
	if o.query.Degree = degree; degree > 0 {
		o.note("Degree of Parallelism is %d because of %s", degree, cause)
	}
}

// hintedDegree reads PARALLEL[([table] [degree | AUTO | DEFAULT])]. One degree serves the
// whole statement; 0 is the session's.
func (o *optimizer) hintedDegree(h *hint) (degree int, ok bool) {
	for i, arg := range h.Args {
		n, err := strconv.Atoi(arg)
		switch {
		case err == nil && n > 0:
			degree = n
		case arg == "AUTO" || arg == "DEFAULT":
		case err == nil || i > 0:
			h.reason = "the degree must be a whole number above 0"
		case !slices.ContainsFunc(o.plans, func(branch *plan.Branch) bool { return isNamed(branch.Plan, arg) }):
			h.reason = "no table in the plan has the alias " + arg
		}
	}
	return degree, h.reason == ""
}
