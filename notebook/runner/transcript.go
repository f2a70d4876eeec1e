package runner

import (
	"io"
	"strings"

	"github.com/lakebook/lakebook/notebook/ipynb"
)

// Transcript returns a Runner.Finished that prints a run for a terminal:
// the headings, each cell's code behind a margin, and its outputs as text.
func Transcript(w io.Writer) func(ipynb.Cell) {
	return func(cell ipynb.Cell) {
		var paragraphs []string
		source := strings.TrimSpace(cell.Source())
		switch firstLine, _, _ := strings.Cut(source, "\n"); {
		case cell.Type() == "markdown" && strings.HasPrefix(firstLine, "#"):
			paragraphs = append(paragraphs, firstLine)
		case runs(cell) && source != "":
			paragraphs = append(paragraphs, "> "+strings.ReplaceAll(source, "\n", "\n> "))
			for _, output := range cell.Outputs() {
				paragraphs = append(paragraphs, output.PlainText())
			}
		}
		for _, paragraph := range paragraphs {
			if text := strings.TrimRight(paragraph, "\n"); text != "" {
				_, _ = io.WriteString(w, text+"\n\n") // The run is worth finishing even if nobody is reading.
			}
		}
	}
}
