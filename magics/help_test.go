package magics

import (
	"os"
	"strings"
	"testing"
)

func TestEveryMagicIsInTheManual(t *testing.T) {
	var manual string
	for _, page := range []string{"magics.md", "plots.md"} {
		text, err := os.ReadFile("../docs/" + page)
		must(t, err)
		manual += string(text)
	}
	for _, doc := range Docs() {
		for _, word := range append(doc.Options, "`"+doc.Name) {
			if !strings.Contains(manual, word) {
				t.Errorf("the manual does not mention %s of %s", word, doc.Name)
			}
		}
	}
}
