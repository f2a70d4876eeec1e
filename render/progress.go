package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine"
)

// Progress shows how far a statement has come, as one line.
func Progress(p engine.Progress, elapsed time.Duration) Figure {
	const barWidth = 24
	percent := int(100 * min(max(p.Fraction, 0), 1))
	detail := fmt.Sprintf("%.1f s", elapsed.Seconds())
	if p.FilesTotal > 0 {
		detail += fmt.Sprintf(", %d of %s, %s", p.Files, Count(p.FilesTotal, "file"), Bytes(p.Bytes))
	}
	// Before and after the scans nothing says how much is left, and the bar only shows life.
	bar, value := "Running", ""
	if percent > 0 && percent < 100 {
		bar = fmt.Sprintf("[%-*s] %d%%", barWidth, strings.Repeat("#", percent*barWidth/100), percent)
		value = fmt.Sprintf(` value="%d"`, percent)
	}
	return Figure{
		Text: bar + " " + detail,
		HTML: fmt.Sprintf(`<progress max="100"%s style="width:240px;vertical-align:middle"></progress> %s`,
			value, element("span", quiet, detail)),
	}
}
