package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/notebook/ipynb"
)

func render(t *testing.T, text string, outputs ...ipynb.Output) string {
	book := ipynb.New()
	book.InsertCode(0, text)
	book.Cells()[0].SetResult(1, outputs)
	prose := book.Cells()[1]
	prose["cell_type"], prose["source"] = "markdown", text
	page, err := Render(book, Options{Title: text, Failure: text, Keywords: []string{"SELECT"}})
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func display(mime, data string) ipynb.Output {
	return ipynb.Output{"output_type": "display_data", "data": ipynb.Object{mime: data}}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = `"></title></pre><script>x()</script><iframe src=y></iframe><b onclick=x() style="position:fixed">[a](javascript:x())`
	page := render(t, hostile, ipynb.Output{"output_type": "error", "ename": hostile}, display("text/plain", hostile),
		display("text/html", hostile), display("text/markdown", hostile), display("image/svg+xml", hostile), display("image/png", hostile))
	for _, live := range []string{"<script", "<iframe", "<b onclick", "<b style", `href="javascript`} {
		if at := strings.Index(page, live); at >= 0 {
			t.Errorf("the page has %s", page[max(at-80, 0):at+20])
		}
	}
}

func TestReportLeavesOutWhatItIsAskedTo(t *testing.T) {
	book := ipynb.New()
	for i, tag := range []string{"plain", ipynb.TagParameters, ipynb.TagInjected, tagRemoveCell, tagRemoveInput, tagRemoveOutput} {
		book.InsertCode(i, "in "+tag, tag)
		book.Cells()[i].SetResult(i, []ipynb.Output{display("text/plain", "out "+tag)})
	}
	book.InsertCode(6, "in failed", tagRemoveCell)
	book.Cells()[6].SetResult(6, []ipynb.Output{{"output_type": "error", "traceback": []any{"out failed"}}})
	for hideCode, want := range map[bool]string{
		false: "in plain,out plain,in parameters,out parameters,in injected-parameters,out injected-parameters,out remove-input,in remove-output,in failed,out failed",
		true:  "out plain,in injected-parameters,out injected-parameters,out remove-input,out failed",
	} {
		page, err := Render(book, Options{HideCode: hideCode})
		_, body, _ := strings.Cut(string(page), "<main>")
		if got := strings.Join(regexp.MustCompile(`\b(in|out) [a-z-]+`).FindAllString(body, -1), ","); got != want {
			t.Errorf("with HideCode %v, the report has %s (%v)", hideCode, got, err)
		}
	}
}

func TestReportKeepsWhatResultsLookLike(t *testing.T) {
	table := `<table class="lakebook-result"><tr><td style="text-align:right;padding-right:1.1em"><span title="1" style="display:inline-block;text-overflow:ellipsis;max-width:9.2ch">1</span></td></tr></table>`
	page := render(t, "select 'a' -- why\n%ls s3://b/*.csv --all\n\n## Title", display("text/html", table), display("image/png", "AA\nBB"))
	for _, want := range []string{
		`<span class="tok-keyword">select</span> <span class="tok-string">&#39;a&#39;</span> <span class="tok-comment">-- why</span>`,
		`<span class="tok-magic">%ls</span> <span class="tok-string">s3://b/*.csv</span> --all`,
		"<h2>Title</h2>", `class="lakebook-result"`, "text-align: right; padding-right: 1.1em", `title="1" style="display: inline-block; text-overflow: ellipsis; max-width: 9.2ch"`, `src="data:image/png;base64,AABB"`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
