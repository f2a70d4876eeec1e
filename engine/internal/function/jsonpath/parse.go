package jsonpath

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const badPath sqlerr.Code = 40442

const (
	maxPathBytes = 32767

	// A step that may visit a value several times multiplies the work of those after it.
	maxRevisits    = 1 << 12
	searchRevisits = 16 // What a step that searches a whole value counts as.
)

// Compile compiles a path such as $.items[0].price.
func Compile(text string) (*Path, error) {
	if len(text) > maxPathBytes {
		return nil, sqlerr.New(badPath, "JSON path is longer than %d bytes", maxPathBytes)
	}
	p := &parser{rest: text, revisits: 1}
	p.accept("lax ")
	p.expect("$")
	path := p.path()
	if p.accept(""); p.rest != "" {
		p.fail()
	}
	if p.revisits > maxRevisits {
		return nil, sqlerr.New(badPath, "JSON path has too many descendant steps or index lists: '%s'", text)
	}
	if p.failed {
		return nil, sqlerr.New(badPath, "JSON path expression syntax error at character %d of '%s'", len(text)-p.leftAtFailure+1, text).
			WithHint(`A path looks like $.items[0].price, $."odd name"[*] or $.items?(@.price > 5).`)
	}
	path.plain = !path.counted && !slices.ContainsFunc(path.steps, func(s step) bool { return !s.isPlain() })
	return path, nil
}

// parser reads a path. After a failure it sees no more input, so every loop ends.
type parser struct {
	rest          string
	failed        bool
	leftAtFailure int
	revisits      int
}

func (p *parser) fail() {
	if !p.failed {
		p.failed, p.leftAtFailure, p.rest = true, len(p.rest), ""
	}
}

func (p *parser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), token)
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail()
	}
}

// run takes one or more characters of a class.
func (p *parser) run(belongs func(rune) bool) string {
	p.accept("")
	rest := strings.TrimLeftFunc(p.rest, belongs)
	taken := p.rest[:len(p.rest)-len(rest)]
	if p.rest = rest; taken == "" {
		p.fail()
	}
	return taken
}

func (p *parser) path() *Path {
	path := &Path{}
	for !path.counted {
		var s step
		switch {
		case p.accept(".."):
			s = step{kind: descendants, name: p.name()}
		case p.accept(".*"):
			s.kind = anyMember
		case p.accept("."):
			if s.name = p.name(); p.accept("(") {
				if s.kind = method; !slices.Contains(methods[:], s.name) {
					p.fail()
				}
				p.expect(")")
			}
		case p.accept("["):
			s = step{kind: elements, ranges: p.ranges()}
		case p.accept("?"):
			p.expect("(")
			s = step{kind: filter, condition: p.enclosed()}
		default:
			return path
		}
		if s.kind == descendants {
			p.revisit(searchRevisits)
		}
		p.revisit(len(s.ranges))
		if path.counted = s.kind == method && s.name == "count"; !path.counted {
			path.steps = append(path.steps, s)
		}
	}
	return path
}

func (p *parser) revisit(times int) { p.revisits = min(p.revisits*max(times, 1), maxRevisits+1) }

func (p *parser) name() string {
	if p.accept(""); strings.HasPrefix(p.rest, `"`) {
		return string(p.literal().Text())
	}
	return p.run(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' })
}

func (p *parser) ranges() (ranges [][2]index) {
	defer p.expect("]")
	if p.accept("*") {
		return [][2]index{{{}, {fromLast: true}}}
	}
	for more := true; more; more = p.accept(",") {
		first := p.index()
		last := first
		if p.accept("to") {
			last = p.index()
		}
		ranges = append(ranges, [2]index{first, last})
	}
	return ranges
}

func (p *parser) index() (x index) {
	if x.fromLast = p.accept("last"); x.fromLast && !p.accept("-") {
		return x
	}
	n, err := strconv.ParseInt(p.run(unicode.IsDigit), 10, 32)
	if err != nil {
		p.fail()
	}
	if x.offset = int(n); x.fromLast {
		x.offset = -x.offset
	}
	return x
}

// enclosed reads a condition and its closing parenthesis.
func (p *parser) enclosed() *condition {
	defer p.expect(")")
	return p.joined("||", func() *condition { return p.joined("&&", p.test) })
}

func (p *parser) joined(operator string, term func() *condition) *condition {
	c := &condition{operator: operator}
	for more := true; more; more = p.accept(operator) {
		c.terms = append(c.terms, term())
	}
	return c
}

func (p *parser) test() *condition {
	switch {
	case p.accept("!"):
		return &condition{operator: "!", terms: []*condition{p.test()}}
	case p.accept("("):
		return p.enclosed()
	case p.accept("exists"):
		p.expect("(")
		defer p.expect(")")
		return &condition{operator: "exists", operands: [2]operand{p.operand()}}
	}
	left := p.operand()
	compared := func(operator string) *condition {
		return &condition{operator: operator, operands: [2]operand{left, p.operand()}}
	}
	for _, operator := range [...]string{"==", "!=", "<>", "<=", ">=", "<", ">", "starts with", "has substring"} {
		if p.accept(operator) {
			return compared(strings.Replace(operator, "<>", "!=", 1))
		}
	}
	p.expect("in")
	p.expect("(")
	defer p.expect(")")
	c := &condition{operator: "||"}
	for more := true; more; more = p.accept(",") {
		c.terms = append(c.terms, compared("=="))
	}
	return c
}

func (p *parser) operand() operand {
	if fromRoot := p.accept("$"); fromRoot || p.accept("@") {
		if fromRoot {
			p.revisit(2)
		}
		return operand{path: p.path(), fromRoot: fromRoot}
	}
	return operand{literal: p.literal()}
}

func (p *parser) literal() Value {
	var text string
	if p.accept(""); strings.HasPrefix(p.rest, `"`) {
		end := min(len(p.rest), stringEnd([]byte(p.rest+`""`), 0))
		text, p.rest = p.rest[:end], p.rest[end:]
	} else {
		text = p.run(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("+-.", r) })
	}
	v, ok := Parse([]byte(text))
	if !ok {
		p.fail()
		return Value("null")
	}
	return v
}
