package pattern

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

func randomText(random *rand.Rand, most int, parts ...string) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func TestLikeAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	asRegexp := strings.NewReplacer("!%", "%", "%", ".*", "_", ".")
	for range 3000 {
		pattern := randomText(random, 6, "a", "b", "é", "%", "%", "_", "!%")
		like, err := CompileLike(pattern, "!")
		if err != nil {
			t.Fatal(err)
		}
		twin := regexp.MustCompile("^" + asRegexp.Replace(pattern) + "$")
		shape, literal := like.Shape()
		for range 20 {
			text := randomText(random, 6, "a", "a", "b", "é", "%")
			want := twin.MatchString(text)
			byShape := [...]bool{
				General:  want && strings.Contains(text, string(literal)),
				Equal:    text == string(literal),
				Prefix:   strings.HasPrefix(text, string(literal)),
				Suffix:   strings.HasSuffix(text, string(literal)),
				Contains: strings.Contains(text, string(literal)),
			}[shape]
			if !strings.Contains(pattern, "!") && MatchOnce([]byte(pattern), []byte(text)) != want {
				t.Fatalf("%q LIKE %q is not %v when not compiled", text, pattern, want)
			}
			if got := like.Match([]byte(text)); got != want || byShape != want {
				t.Fatalf("%q LIKE %q = %v (by shape, %v), want %v", text, pattern, got, byShape, want)
			}
		}
	}
}

// allMatches returns the bounds of every group of every match.
func allMatches(t *testing.T, r *Regexp, text string) (bounds []int) {
	for at := 0; ; at = r.Resume() {
		found, err := r.Find([]byte(text), at)
		if err != nil {
			t.Fatal(err)
		}
		if !found {
			return bounds
		}
		bounds = append(bounds, r.slots...)
	}
}

func compareMatchers(t *testing.T, pattern, parameter string, texts ...string) {
	fast, err := CompileRegexp(pattern, parameter, false)
	if err != nil || fast.references {
		return
	}
	plain, _ := CompileRegexp(pattern, parameter, true)
	for _, text := range texts {
		want := allMatches(t, plain, text)
		if found, _ := fast.Match([]byte(text)); found != (want != nil) {
			t.Fatalf("%q (%s) in %q: the automaton says %v", pattern, parameter, text, found)
		}
		if got := allMatches(t, fast, text); !slices.Equal(got, want) {
			t.Fatalf("%q (%s) in %q: found %v, but package regexp finds %v", pattern, parameter, text, got, want)
		}
	}
}

func TestBacktrackerAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 20000 {
		pattern := randomText(random, 8, "a", "b", "ab", "é", ".", "[ab]", "[^a]", `\d`, "(", "(", ")", ")", "(a|b1)",
			"|", "*", "+", "?", "{2}", "{1,2}", "{2,}", "^", "$")
		texts := make([]string, 6)
		for i := range texts {
			texts[i] = randomText(random, 8, "a", "a", "b", "A", "é", "É", "1", "\n")
		}
		compareMatchers(t, pattern, randomText(random, 1, "i", "m", "n"), texts...)
	}
}

func FuzzBacktracker(f *testing.F) {
	f.Add(`([a-z]+)@(\w+)\.com$`, "ann@example.com")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if utf8.ValidString(text) {
			compareMatchers(t, pattern, "", text)
		}
	})
}

func TestExponentialPatternsEnd(t *testing.T) {
	text := []byte(strings.Repeat("a", 5000) + "c")
	r, _ := CompileRegexp("^(a|aa)+$", "", false)
	if found, err := r.Find(text, 0); found || err != nil {
		t.Errorf("found %v, error %v", found, err)
	}
	r, _ = CompileRegexp(`^(a|aa)+\1$`, "", false)
	if _, err := r.Find(text, 0); !sqlerr.Is(err, badExpression) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestHugePatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{strings.Repeat("a", 5000), strings.Repeat("(a.){999}", 400)} {
		if _, err := CompileRegexp(pattern, "", false); !sqlerr.Is(err, tooLong) {
			t.Errorf("%.20s...: got %v, want a refusal", pattern, err)
		}
	}
}

func TestFindDoesNotAllocate(t *testing.T) {
	r, _ := CompileRegexp(`^([a-z]+)\d*@(.*)\.(com|org)$`, "", false)
	text := []byte("ann12@mail.example.org")
	if n := testing.AllocsPerRun(10, func() { _, _ = r.Find(text, 0) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
