package runner

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/notebook/ipynb"
)

// tagVaries marks a cell whose output is not expected to repeat, such as one that shows the time.
const tagVaries = "output-varies"

// Baseline is the outputs that a notebook had before it was rerun, cell by cell.
type Baseline [][]ipynb.Output

// NewBaseline notes the notebook's present outputs.
func NewBaseline(book *ipynb.Notebook) Baseline {
	var saved Baseline
	for _, cell := range book.Cells() {
		saved = append(saved, repeatable(cell))
	}
	return saved
}

// Data says whether the lake files behind a cell's results are those of the saved run.
type Data int

// DataUnknown is for a cell that read no lake file, or whose saved outputs do not say.
const (
	DataUnknown Data = iota
	DataSame
	DataChanged
)

// Difference is a cell whose outputs, or whose data, are not as they were saved.
type Difference struct {
	Number int    // Counts all cells, from 1.
	Detail string // Empty when only the data changed.
	Data   Data
}

func (d Difference) String() string {
	if d.Detail == "" {
		return fmt.Sprintf("cell %d: the lake files changed, but the output is the same", d.Number)
	}
	cause := map[Data]string{
		DataUnknown: "it names no lake files",
		DataSame:    "the lake files are the same",
		DataChanged: "the lake files changed",
	}
	return fmt.Sprintf("cell %d: the output differs, and %s\n%s", d.Number, cause[d.Data], d.Detail)
}

// Compare lists the differences between the baseline and the same notebook after a run.
func (b Baseline) Compare(book *ipynb.Notebook) []Difference {
	var differences []Difference
	for i, cell := range book.Cells() {
		saved, fresh := b[i], repeatable(cell)
		d := Difference{Number: i + 1, Detail: describe(saved, fresh), Data: compareData(saved, fresh)}
		if d.Detail != "" || d.Data == DataChanged {
			differences = append(differences, d)
		}
	}
	return differences
}

func marks(output ipynb.Output) ipynb.Object {
	return ipynb.Child(ipynb.Child(output, "metadata"), "lakebook")
}

// repeatable leaves out what the kernel or the author marked as varying, such as timings.
func repeatable(cell ipynb.Cell) []ipynb.Output {
	return slices.DeleteFunc(cell.Outputs(), func(output ipynb.Output) bool {
		return cell.HasTag(tagVaries) || marks(output)["volatile"] == true
	})
}

func compareData(saved, fresh []ipynb.Output) Data {
	data := DataUnknown
	for i := range min(len(saved), len(fresh)) {
		switch was, is := ipynb.Text(marks(saved[i]), "lake"), ipynb.Text(marks(fresh[i]), "lake"); {
		case was == "" || is == "":
		case was != is:
			return DataChanged
		default:
			data = DataSame
		}
	}
	return data
}

// describe shows the first difference, or returns "" if there is none.
func describe(saved, fresh []ipynb.Output) string {
	for i := range min(len(saved), len(fresh)) {
		was, is := saved[i].PlainText(), fresh[i].PlainText()
		if was != is {
			return firstDifferentLine(was, is)
		}
		if !reflect.DeepEqual(saved[i].Data(), fresh[i].Data()) {
			return fmt.Sprintf("  output %d has the same text, but another picture or table", i+1)
		}
	}
	if len(saved) != len(fresh) {
		return fmt.Sprintf("  outputs saved: %d, now: %d", len(saved), len(fresh))
	}
	return ""
}

func firstDifferentLine(was, is string) string {
	const end = "(no more lines)"
	old, now := append(strings.Split(was, "\n"), end), append(strings.Split(is, "\n"), end)
	i := 0
	for i < min(len(old), len(now))-1 && old[i] == now[i] {
		i++
	}
	return "  saved: " + old[i] + "\n  now:   " + now[i]
}
