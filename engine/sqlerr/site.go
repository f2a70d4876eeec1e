package sqlerr

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// panicSite names the innermost frames of the running panic, for a bug report.
func panicSite() string {
	const shown = 3
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	var sites []string
	for more := true; more && len(sites) < shown; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			sites = append(sites, fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(sites, " < ")
}
