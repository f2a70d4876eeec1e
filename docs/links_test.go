package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestLinksLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	for _, path := range pages() {
		for _, found := range link.FindAllStringSubmatch(read(path), -1) {
			target := path
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			if found[2] == "" {
				continue
			}
			var anchors string
			for _, title := range heading.FindAllStringSubmatch(read(target), -1) {
				anchors += "#" + strings.NewReplacer(" ", "-", ",", "", "`", "", "'", "").Replace(strings.ToLower(title[1])) + " "
			}
			if !strings.Contains(anchors, found[2]+" ") {
				t.Errorf("%s: %s has no heading for %s", path, target, found[2])
			}
		}
	}
}

func TestTheREADMEListsEveryPageAndWhatExamplesAssume(t *testing.T) {
	readme := read("../README.md")
	for _, path := range must(filepath.Glob("*.md")) {
		if !strings.Contains(readme, "(docs/"+path+")") {
			t.Errorf("the README does not link to %s", path)
		}
	}
	if !strings.Contains(readme, prelude) {
		t.Errorf("the README does not have\n%s", prelude)
	}
}
