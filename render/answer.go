// Package render turns what statements and magics answer into HTML, text, CSV and JSON.
//
// Every value keeps all its digits, and stays text: it is escaped for whatever it is written
// into. The HTML has no scripts, style sheets or theme colours, so that it reads the same in
// light, dark and untrusted notebooks, and it always has a plain-text twin.
package render

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine"
)

// Answer is all that one statement or magic has to say. Any part may be absent.
type Answer struct {
	Output  []string // Lines from DBMS_OUTPUT.
	Message string
	Table   *Table
	Figure  *Figure
	Notes   []string
	Timing  string

	LakeDigest string // Identifies the versions of the lake files that were read.
	Volatile   bool   // It can differ between runs on the same data.
}

// Figure is anything shown that is not a table of values, such as a plan or a chart.
type Figure struct {
	Text string
	HTML string // If empty, Text is shown as it is.

	PNG           []byte
	Width, Height int // In screen pixels.
}

// Text returns the answer's message, table, figure and notes as plain text.
func (a Answer) Text() string {
	parts := []string{printableLines(a.Message)}
	if a.Table != nil {
		parts = append(parts, a.Table.Text())
	}
	if a.Figure != nil {
		parts = append(parts, printableLines(a.Figure.Text))
	}
	parts = append(parts, printableLines(strings.Join(a.Notes, "\n")))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// HTML returns what Text does as HTML, or "" if that would add nothing.
func (a Answer) HTML() string {
	if a.Table == nil && (a.Figure == nil || a.Figure.HTML == "") {
		return ""
	}
	var out strings.Builder
	if a.Message != "" {
		out.WriteString(element("div", "margin:0 0 6px", a.Message))
	}
	if a.Table != nil {
		a.Table.writeHTML(&out)
	}
	if a.Figure != nil && a.Figure.HTML != "" {
		out.WriteString(a.Figure.HTML)
	} else if a.Figure != nil {
		out.WriteString(preformatted(a.Figure.Text))
	}
	for _, note := range a.Notes {
		out.WriteString(element("div", "margin:6px 0 0;white-space:pre-wrap;"+quiet, note))
	}
	return root(out.String())
}

const quiet = "opacity:0.7;font-size:90%"

// root keeps Jupyter's typesetter from reading the text between two dollar signs as TeX.
func root(content string) string {
	return `<div class="lakebook tex2jax_ignore mathjax_ignore">` + content + "</div>"
}

func element(tag, style, text string) string {
	return "<" + tag + ` style="` + style + `">` + escape(text) + "</" + tag + ">"
}

func preformatted(text string) string {
	return element("pre", "margin:6px 0 0;white-space:pre;overflow:auto;background:transparent", text)
}

func escape(text string) string { return html.EscapeString(printableLines(text)) }

// Timing describes what a statement cost, as SQL*Plus's SET TIMING does.
func Timing(stats engine.Stats) string {
	elapsed := stats.Elapsed.Round(time.Millisecond)
	text := fmt.Sprintf("Elapsed: %02d:%02d:%02d.%03d",
		int(elapsed.Hours()), int(elapsed.Minutes())%60, int(elapsed.Seconds())%60, elapsed.Milliseconds()%1000)
	if stats.FilesTotal == 0 && stats.Requests == 0 {
		return text
	}
	text += " ("
	if stats.FilesTotal > 0 {
		text += fmt.Sprintf("%d of %s, ", stats.Files, Count(stats.FilesTotal, "file"))
	} else if stats.Files > 0 { // The scan stopped before it had listed them all.
		text += Count(stats.Files, "file") + ", "
	}
	text += Bytes(stats.Bytes) + ", " + Count(stats.Requests, "request")
	if stats.CacheHits > 0 {
		text += ", " + Count(stats.CacheHits, "cache hit")
	}
	return text + ")"
}

// Count writes a number of things, as in "1 row" or "2 rows".
func Count[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", n, thing)
}

// Bytes writes a size in the binary unit that suits it.
func Bytes(n int64) string {
	if n < 1024 {
		return Count(n, "byte")
	}
	size, unit := float64(n)/1024, 0
	for ; size >= 1024; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("%.1f %cB", size, "KMGTPE"[unit])
}
