// Package docs holds the manual, and the tests that keep it true.
package docs

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/internal/cli"
	"github.com/lakebook/lakebook/magics"
)

// prelude is what the README says that every page's examples assume.
const prelude = `%sample_lake
%create_external bronze s3://lb-bronze/customer/interactions/*.parquet
%create_external silver s3://lb-silver/customer/interactions/`

// asCommand, in the environment, makes this test's binary the lakebook command.
const asCommand = "LAKEBOOK_DOCS_COMMAND"

const (
	nowhere                = "127.0.0.1:1"
	noListener sqlerr.Code = 12541
)

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(path string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
}

func pages() []string { return append(must(filepath.Glob("*.md")), "../README.md") }

// page is one page being tried, in a folder and a session of its own.
type page struct {
	*testing.T
	root   string // Of the module.
	runner *magics.Runner
}

// TestExamples tries every fenced block of every page, in order.
func TestExamples(t *testing.T) {
	root, fenced := must(filepath.Abs("..")), regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	t.Setenv(asCommand, "1")
	for _, name := range []string{"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "HTTPS_PROXY", "HTTP_PROXY"} {
		t.Setenv(name, "http://"+nowhere) // An example that strays from the sample lake fails, on this machine.
	}
	for _, path := range pages() {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, dir := read(path), t.TempDir()
			must(0, os.CopyFS(dir, os.DirFS("testdata")))
			t.Chdir(dir)
			t.Setenv("LAKEBOOK_CACHE_DIR", t.TempDir())
			p := &page{T: t, root: root}
			for _, block := range fenced.FindAllStringSubmatch(text, -1) {
				p.try(block[1], block[2])
			}
		})
	}
}

func (p *page) try(language, example string) {
	switch language {
	case "sql":
		p.runCell(example)
	case "sh":
		for line := range strings.Lines(example) {
			p.runCommand(line)
		}
	case "go": // The compiler and the example's own output check it there.
		if !strings.Contains(squeeze(read(filepath.Join(p.root, "engine/example_test.go"))), squeeze(example)) {
			p.Errorf("engine/example_test.go does not have\n%s", example)
		}
	case "json":
		for decoder := json.NewDecoder(strings.NewReader(example)); decoder.More(); {
			if err := decoder.Decode(new(any)); err != nil {
				p.Fatalf("%v in\n%s", err, example)
			}
		}
	case "text", "properties": // Grammar, output and another program's settings.
	default:
		p.Errorf("no test knows the language %q of\n%s", language, example)
	}
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

func (p *page) runCell(cell string) {
	if p.runner == nil {
		p.connect()
	}
	frontend := magics.Frontend{Ask: func(context.Context, string, bool) (string, error) { return "typed", nil }}
	for _, step := range magics.Split(cell) {
		// There is no cluster here, so such a step must get as far as dialling. make test-trino runs its like.
		cluster := regexp.MustCompile(`^%accelerator https?://\S+`)
		needsCluster := cluster.MatchString(step.Text)
		step.Text = cluster.ReplaceAllString(step.Text, "%accelerator https://"+nowhere)
		if _, failure := p.runner.Run(p.Context(), step, frontend); failure != nil && (!needsCluster || failure.Err.Code != noListener) {
			p.Fatalf("%s\n%v", step.Text, failure)
		}
	}
}

// connect opens the page's session, and writes the files that a reader would have from a store's owner.
func (p *page) connect() {
	p.runner = must(magics.Open(""))
	p.Cleanup(func() { must(0, p.runner.Close()) })
	p.runCell(prelude)
	sample := p.runner.Session().Binds()
	profile := fmt.Sprintf("[work]\naws_access_key_id = %s\naws_secret_access_key = %s\n", sample["SAMPLE_ACCESS_KEY"], sample["SAMPLE_SECRET_KEY"])
	must(0, os.WriteFile("credentials", []byte(profile), 0o600))
	must(0, os.WriteFile("corp-ca.pem", []byte(sample["SAMPLE_CA"].Text), 0o600))
	p.Setenv("AWS_SHARED_CREDENTIALS_FILE", must(filepath.Abs("credentials")))
	p.Setenv("AWS_CONFIG_FILE", os.DevNull)
}
