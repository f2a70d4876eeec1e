package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Lines returns the plan as the rows of PLAN_TABLE_OUTPUT.
func (p *Plan) Lines(f Format) []string {
	lines := append([]string{fmt.Sprintf("Plan hash value: %d", p.Hash), ""}, p.table(f)...)
	section := func(part Format, title string, texts func(*Step) []string) {
		if f.has(part) {
			lines = append(lines, titled(title+" (identified by operation id):", p.byStep(texts))...)
		}
	}
	section(showAlias, "Object Alias", func(s *Step) []string { return []string{s.Alias} })
	section(showPredicate, "Predicate Information", func(s *Step) []string {
		return []string{labelled("access", s.Access), labelled("storage", s.Storage), labelled("filter", s.Filter)}
	})
	section(showPredicate, "Remote SQL Information", func(s *Step) []string { return strings.Split(s.Remote, "\n") })
	section(showProjection, "Column Projection Information", func(s *Step) []string { return []string{s.Projection} })
	section(showPartition, "Read Information", func(s *Step) []string { return []string{s.Reads} })
	return append(lines, titled("Note", p.notes(f))...)
}

func (p *Plan) notes(f Format) []string {
	if !f.has(showNote) {
		return nil
	}
	notes := slices.Clone(p.Notes)
	if f.has(showParallel) && !p.degreeIsNoted {
		notes = append(notes, fmt.Sprintf("Degree of Parallelism is %d", p.Degree))
	}
	switch {
	case f.Timed() && !p.Steps[0].Ran:
		notes = append(notes, "there are no actual figures, because the statement has not run")
	case f.has(showIO) && p.totalTime(0) == 0:
		notes = append(notes, "A-Time needs the hint gather_plan_statistics, or %explain --analyze")
	}
	for i, note := range notes {
		notes[i] = "   - " + note
	}
	return notes
}

func titled(title string, body []string) []string {
	if len(body) == 0 {
		return nil
	}
	return append([]string{"", title, strings.Repeat("-", len(title))}, body...)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + "(" + text + ")"
}

func (p *Plan) byStep(texts func(*Step) []string) (lines []string) {
	for i := range p.Steps {
		lead := fmt.Sprintf("%4d - ", i)
		for _, text := range texts(&p.Steps[i]) {
			if text != "" {
				lines = append(lines, lead+text)
				lead = strings.Repeat(" ", len(lead))
			}
		}
	}
	return lines
}

// column is one column of the table of steps.
type column struct {
	heading string
	left    bool
	cell    func(*Step) string
}

func (p *Plan) columns(f Format) []column {
	columns := []column{
		{"Operation", true, func(s *Step) string { return strings.Repeat(" ", s.Depth) + s.Operation }},
		{"Name", true, func(s *Step) string { return s.Name }},
	}
	add := func(part Format, heading string, cell func(*Step) string) {
		if f.has(part) {
			columns = append(columns, column{heading, false, cell})
		}
	}
	// A figure that no step has gets no column.
	addActual := func(part Format, heading string, figure func(*Step) int64, unit float64) {
		if slices.ContainsFunc(p.Steps, func(s Step) bool { return figure(&s) > 0 }) {
			add(part, heading, func(s *Step) string { return onlyIf(figure(s) > 0, abbreviate(float64(figure(s)), unit)) })
		}
	}
	estimated := onlyIf(f.Timed(), "E-")
	add(showIO|showMemory, "Starts", func(s *Step) string { return onlyIf(s.Ran, abbreviate(float64(s.Starts), 1000)) })
	add(showRows, estimated+"Rows", func(s *Step) string { return onlyIf(s.Rows > 0, abbreviate(max(s.Rows, 1), 1000)) })
	add(showBytes, estimated+"Bytes", func(s *Step) string { return onlyIf(s.Bytes > 0, abbreviate(s.Bytes, 1024)) })
	add(showCost, "Cost", func(s *Step) string {
		return onlyIf(s.Rows > 0, abbreviate(math.Ceil(float64(s.Cost)/float64(time.Microsecond)), 1000))
	})
	add(showCost, estimated+"Time", func(s *Step) string {
		return onlyIf(s.Rows > 0, clock((s.Cost/time.Duration(p.Degree)).Truncate(time.Second)+time.Second))
	})
	add(showIO|showMemory, "A-Rows", func(s *Step) string { return onlyIf(s.Ran, abbreviate(float64(s.ActualRows), 1000)) })
	if p.totalTime(0) > 0 {
		add(showIO, "A-Time", func(s *Step) string {
			total := p.totalTime(s.ID)
			return onlyIf(s.Ran, fmt.Sprintf("%s.%03d", clock(total), total.Milliseconds()%1000))
		})
	}
	addActual(showIO, "Reads", func(s *Step) int64 { return s.Requests }, 1000)
	addActual(showIO, "Read Bytes", func(s *Step) int64 { return s.BytesRead }, 1024)
	addActual(showMemory, "Used-Mem", func(s *Step) int64 { return s.Memory }, 1024)
	addActual(showMemory, "Used-Tmp", func(s *Step) int64 { return s.Spilled }, 1024)
	return columns
}

func (p *Plan) table(f Format) []string {
	rows := make([]string, 1+len(p.Steps))
	rows[0] = "| Id  |"
	for i, step := range p.Steps {
		rows[i+1] = fmt.Sprintf("|%1s%3d |", onlyIf(f.has(showPredicate) && step.Access+step.Storage+step.Filter != "", "*"), i)
	}
	for _, c := range p.columns(f) {
		cells, width := []string{c.heading}, len(c.heading)
		for i := range p.Steps {
			cells = append(cells, c.cell(&p.Steps[i]))
			width = max(width, utf8.RuneCountInString(cells[i+1]))
		}
		if c.left {
			width = -width
		}
		for i, cell := range cells {
			rows[i] += fmt.Sprintf(" %*s |", width, cell)
		}
	}
	rule := []string{strings.Repeat("-", len(rows[0]))}
	return slices.Concat(rule, rows[:1], rule, rows[1:], rule)
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// abbreviate keeps a figure to five characters, as in 26151, 2556K and 11G.
func abbreviate(n, unit float64) string {
	if n < 99999.5 {
		return strconv.FormatFloat(n, 'f', 0, 64)
	}
	for _, suffix := range "KMGTPE" {
		if n /= unit; n < 9999.5 {
			return fmt.Sprintf("%.0f%c", n, suffix)
		}
	}
	return "9999E"
}

func clock(d time.Duration) string {
	seconds := int64(d / time.Second)
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}
