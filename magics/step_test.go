package magics

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Each script is its steps, with «marks» around them.
func markedScripts() []string {
	return []string{
		"-- nothing;\n/* at all */ ;",
		"«SELECT 1 FROM dual»; «SELECT 'a;b', q'[;]' FROM dual»; -- top 1%",
		"«BEGIN NULL; END»;\n/\n«SELECT 2 FROM dual»",
		"«%timing on» -- why\r\n«SELECT 1\r\nFROM dual»\r\n«%%rows 5»;",
		"«SELECT '\n%not a magic' FROM dual»\n  «%tables»",
		"«%ctas t --replace\n-- a comment\nSELECT 1 a\nFROM dual»;\n«%describe t»\n«SELECT 2 FROM dual»",
		"«%explain SELECT 1 FROM dual»\n«SELECT 2 FROM dual»",
		"«%explain SELECT 1\nFROM dual»;\n«%explain SELECT 1 FROM dual UNION ALL\nSELECT 2 FROM dual»",
		"«%explain WITH a AS (SELECT 1 FROM dual)\nSELECT * FROM a»",
		"«%plot --title \"Select; this\" \\\n  --x a\nSELECT 1 a FROM dual»",
		"«%expect_error ORA-00942\n%ctas t\nSELECT * FROM missing»;\n«%expect_error 900 %nope»\n«COMMIT»",
		"«%ctas lacks_a_query»\n«%profile\nSELECT 1 FROM dual»",
		"«%ctas --help»\n«%set name=O'Neil»\n«SELECT :name FROM dual»",
	}
}

func unmark(marked string) (script string, steps []string) {
	for _, part := range strings.Split(marked, "«")[1:] {
		step, _, _ := strings.Cut(part, "»")
		steps = append(steps, step)
	}
	return strings.NewReplacer("«", "", "»", "").Replace(marked), steps
}

func texts(steps []Step) (texts []string) {
	for _, step := range steps {
		texts = append(texts, step.Text)
	}
	return texts
}

func splitByLines(script string) (steps []Step) {
	var scanner Scanner
	drain := func() {
		for step, ok := scanner.Next(); ok; step, ok = scanner.Next() {
			steps = append(steps, step)
		}
	}
	for line := range strings.Lines(script) {
		scanner.Feed(line)
		drain()
	}
	scanner.End()
	drain()
	return steps
}

func TestSplit(t *testing.T) {
	for _, marked := range markedScripts() {
		script, want := unmark(marked)
		for _, steps := range [][]Step{Split(script), splitByLines(script)} {
			if got := texts(steps); !slices.Equal(got, want) {
				t.Errorf("%q split into %q, want %q", script, got, want)
			}
		}
	}
}

func TestOneLineMagicIsAnsweredWhileThePipeWaits(t *testing.T) {
	for line, want := range map[string]bool{
		"%explain SELECT 1 FROM dual\n": true, "%tables\n": true, "%expect_error 942 DROP TABLE t\n": true,
		"%explain SELECT (1 +\n": false, "%explain SELECT a,\n": false, "%explain\n": false, "%ls \\\n": false,
	} {
		scanner := Scanner{Waiting: true}
		scanner.Feed(line)
		if _, ready := scanner.Next(); ready != want {
			t.Errorf("%q: ready is %v", line, ready)
		}
	}
}

// Any text splits into steps that lie in it in order, and can be redacted.
func FuzzSplit(f *testing.F) {
	pieces := []string{
		"%", "%ctas", "%expect_error", "%set", "%credential", "%profile", "# Parameters\n", " ", " ", "\n", "\r\n", ";", "/", "'", `"`, `\`,
		"--", "/*", "(", "=", ":", "a", "secret", "SELECT", "BEGIN", "END", "é", "\xff", "\u00a0", "https://a:b@c/?X-Amz-Signature=d",
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		var script strings.Builder
		for range random.IntN(14) {
			script.WriteString(pieces[random.IntN(len(pieces))])
		}
		f.Add(script.String())
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, steps := range [][]Step{Split(script), splitByLines(script)} {
			end := 0
			for _, step := range steps {
				if step.Offset < end || step.Text == "" || !strings.HasPrefix(script[step.Offset:], step.Text) {
					t.Fatalf("%q is not at %d in %q", step.Text, step.Offset, script)
				}
				end = step.Offset + len(step.Text)
			}
		}
		Unfinished(script)
		Redact(script)
	})
}
