// Package report turns a notebook into one HTML page that needs no other file.
//
// The page has no script. Markdown and HTML outputs are sanitised, and its
// content security policy forbids scripts and requests in case that fails.
package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/lakebook/lakebook/notebook/ipynb"
	"github.com/lakebook/lakebook/notebook/ui"
)

//go:embed report.html
var page string

// Cell tags, as Jupyter Book names them.
const (
	tagRemoveCell   = "remove-cell"
	tagRemoveInput  = "remove-input"
	tagRemoveOutput = "remove-output"
)

// Options are the parts of a report that do not come from the notebook.
type Options struct {
	Title    string
	Failure  string   // Why the run stopped early, if it did.
	Keywords []string // The words to highlight in code, in upper case.
	HideCode bool     // Only prose, results and the parameters of the run are shown.
}

// A cell is prose, or code with its outputs.
type cell struct {
	Prose, Code template.HTML
	Outputs     []output
}

// An output has one of HTML, Image and Text.
type output struct {
	HTML   template.HTML
	Image  template.URL
	Width  json.Number
	Text   string
	Failed bool
}

type renderer struct {
	markdown goldmark.Markdown
	policy   *bluemonday.Policy
}

// Render returns the page.
func Render(book *ipynb.Notebook, options Options) ([]byte, error) {
	r := renderer{
		// Raw HTML is let through to the sanitiser, as in a notebook.
		markdown: goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())),
		policy:   newPolicy(),
	}
	code := newHighlighter(options.Keywords)
	var cells []cell
	for _, source := range book.Cells() {
		switch {
		case strings.TrimSpace(source.Source()) == "", isRemoved(source, options):
		case source.Type() == "markdown":
			cells = append(cells, cell{Prose: r.prose(withAttachments(source))})
		case source.Type() == "code":
			var shown cell
			if !source.HasTag(tagRemoveInput) && (!options.HideCode || source.HasTag(ipynb.TagInjected)) {
				shown.Code = code.highlight(source.Source())
			}
			if !source.HasTag(tagRemoveOutput) || failed(source) {
				shown.Outputs = r.outputs(source)
			}
			cells = append(cells, shown)
		}
	}
	layout, err := template.New("report").Parse(page)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = layout.Execute(&text, map[string]any{"Options": options, "Style": template.CSS(ui.DocumentStyle()), "Cells": cells})
	return text.Bytes(), err
}

// isRemoved reports whether a report leaves a cell out. One that failed is always shown.
func isRemoved(source ipynb.Cell, options Options) bool {
	return !failed(source) && (source.HasTag(tagRemoveCell) || options.HideCode && source.HasTag(ipynb.TagParameters))
}

func failed(source ipynb.Cell) bool {
	return slices.ContainsFunc(source.Outputs(), func(o ipynb.Output) bool { return o.Type() == "error" })
}

func newPolicy() *bluemonday.Policy {
	policy := bluemonday.UGCPolicy()
	policy.AllowDataURIImages()
	policy.AllowStyling()
	policy.AllowElements("kbd")
	policy.AllowAttrs("title").OnElements("tr")
	policy.AllowStyles(
		"text-align", "vertical-align", "white-space", "font-style", "font-weight", "font-size", "font-family",
		"opacity", "color", "background", "background-color", "display", "overflow", "width", "min-width",
		"height", "max-height", "margin", "margin-right", "padding", "text-overflow",
	).Globally()
	// The library's own check takes no fractions, and these line up decimal points.
	policy.AllowStyles("padding-right", "max-width").Matching(regexp.MustCompile(`^[0-9.]+(em|px|ch|%)$`)).Globally()
	return policy
}

func (r renderer) prose(markdown string) template.HTML {
	var converted strings.Builder
	_ = r.markdown.Convert([]byte(markdown), &converted) // It fails only when its writer does.
	return r.sanitise(converted.String())
}

func (r renderer) sanitise(untrusted string) template.HTML {
	return template.HTML(r.policy.Sanitize(untrusted))
}

func (r renderer) outputs(source ipynb.Cell) []output {
	var outputs []output
	for _, saved := range source.Outputs() {
		shown := output{Text: saved.PlainText(), Failed: saved.Type() == "error"}
		image, mime := imageURL(saved.Data())
		switch html, markdown := ipynb.Text(saved.Data(), "text/html"), ipynb.Text(saved.Data(), "text/markdown"); {
		case html != "":
			shown.HTML = r.sanitise(html)
		case markdown != "":
			shown.HTML = r.prose(markdown)
		case image != "":
			shown.Image = template.URL(image)
			shown.Width, _ = ipynb.Child(ipynb.Child(saved, "metadata"), mime)["width"].(json.Number)
		case shown.Text == "":
			continue
		}
		outputs = append(outputs, shown)
	}
	return outputs
}

// imageURL returns the bundle's picture as a data URL. Shown by <img>, even an SVG runs nothing.
func imageURL(bundle ipynb.Object) (url, mime string) {
	for _, mime := range []string{"image/png", "image/jpeg", "image/gif", "image/svg+xml"} {
		data := ipynb.Text(bundle, mime)
		if mime == "image/svg+xml" {
			data = base64.StdEncoding.EncodeToString([]byte(data))
		}
		if data != "" {
			return "data:" + mime + ";base64," + strings.Join(strings.Fields(data), ""), mime
		}
	}
	return "", ""
}

func withAttachments(source ipynb.Cell) string {
	text, attachments := source.Source(), ipynb.Child(source, "attachments")
	for name := range attachments {
		url, _ := imageURL(ipynb.Child(attachments, name))
		text = strings.ReplaceAll(text, "(attachment:"+name+")", "("+url+")")
	}
	return text
}
