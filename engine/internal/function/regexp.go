package function

import (
	"bytes"

	"github.com/lakebook/lakebook/engine/internal/function/pattern"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func regexpFunctions() []Declaration {
	return []Declaration{
		{
			Name: "REGEXP_LIKE", Params: "text, pattern [, flags]", handlesNull: true,
			Summary: "Whether the pattern matches somewhere in the text.", Example: "REGEXP_LIKE('Ann', '^a', 'i')",
			forms: []form{takes(varchar, varchar, varchar).gives(boolean, searching(regexpLayout{flags: 2}, (*search).like))},
		},
		{
			Name: "REGEXP_COUNT", Params: "text, pattern [, start [, flags]]", handlesNull: true,
			Summary: "The number of matches.", Example: `REGEXP_COUNT('a1b22c333', '\d+')`,
			forms: []form{takes(varchar, varchar, number, varchar).gives(number, searching(regexpLayout{start: 2, flags: 3}, (*search).count))},
		},
		{
			Name: "REGEXP_INSTR", Params: "text, pattern [, start [, occurrence [, after [, flags [, group]]]]]", handlesNull: true,
			Summary: "Where a match starts, or with `after` = 1, the position after it; 0 if there is none.", Example: `REGEXP_INSTR('a1b22', '\d+', 1, 2)`,
			forms: []form{takes(varchar, varchar, number, number, number, varchar, number).
				gives(number, searching(regexpLayout{start: 2, flags: 5}, (*search).position))},
		},
		{
			Name: "REGEXP_SUBSTR", Params: "text, pattern [, start [, occurrence [, flags [, group]]]]", handlesNull: true,
			Summary: "The text of a match, or of one of its groups.", Example: `REGEXP_SUBSTR('ann@example.com', '@(\w+)', 1, 1, NULL, 1)`,
			forms: []form{takes(varchar, varchar, number, number, varchar, number).
				gives(varchar, searching(regexpLayout{start: 2, flags: 4}, (*search).substring))},
		},
		{
			Name: "REGEXP_REPLACE", Params: "text, pattern [, replacement [, start [, occurrence [, flags]]]]", handlesNull: true,
			Summary: "The text with every match, or one, replaced. `\\1` to `\\9` stand for groups.", Example: `REGEXP_REPLACE('Ann Lee', '(\w+) (\w+)', '\2, \1')`,
			forms: []form{takes(varchar, varchar, varchar, number, number, varchar).
				gives(varchar, searching(regexpLayout{replacement: 2, start: 3, flags: 5}, (*search).replace).orByteMap(true, replacementOfClass))},
		},
	}
}

// regexpLayout says which of a function's arguments are which. Zero is for one that it lacks.
type regexpLayout struct{ replacement, start, flags int }

// search is the state of a regular expression function, at one row.
type search struct {
	args columns
	out  *vector.Vector
	re   *pattern.Regexp // Nil if the text is sure not to match.
	row  int
	text []byte
	from int // The byte at which the search starts.
}

// searching makes a kernel that has answer append the result of each row.
func searching(layout regexpLayout, answer func(*search) error) maker {
	return func(r *request) Kernel {
		patterns := compiler[*pattern.Regexp]{compile: func(texts []string) (*pattern.Regexp, error) {
			return pattern.CompileRegexp(texts[0], texts[1], r.NoFastPaths)
		}}
		var params, strict columns
		var candidates []int64
		s := &search{}
		return func(args columns, rows int, out *vector.Vector) error {
			params, strict = layout.divide(args, params[:0], strict[:0])
			out.Reset(vector.FormOf(r.scalar.Result.Kind))
			s.args, s.out, candidates = args, out, mem.Resize(candidates, rows)
			return patterns.runs(params, rows, func(re *pattern.Regexp, from, to int) error {
				var required []byte
				if re != nil && !r.NoFastPaths {
					required = re.Required()
				}
				markContaining(required, args[0].Spans[from:to], args[0].Bytes, candidates[from:to])
				return appendRows(strict, from, to, out, func(i int) error {
					if s.re, s.row, s.text, s.from = re, i, args[0].Text(i), 0; candidates[i] == 0 {
						s.re = nil
					}
					if 0 < layout.start && layout.start < len(args) {
						start := intOr(args, layout.start, i, 1)
						if start < 1 {
							return outOfRange(start)
						}
						s.from = skipCharacters(s.text, start-1)
					}
					return answer(s)
				})
			})
		}
	}
}

// divide picks out the arguments that are compiled, and those whose NULL makes the result NULL.
func (l regexpLayout) divide(args, params, strict columns) (columns, columns) {
	for n, arg := range args {
		if n == 1 || n == l.flags {
			params = append(params, arg)
		}
		if harmless := n == l.flags || l.replacement > 0 && (n == 1 || n == l.replacement); !harmless {
			strict = append(strict, arg)
		}
	}
	return params, strict
}

// next finds the following match.
func (s *search) next() (bool, error) {
	if s.re == nil {
		return false, nil
	}
	found, err := s.re.Find(s.text, s.from)
	if found {
		s.from = s.re.Resume()
	}
	return found, err
}

// locate returns the bounds of the group and occurrence that two arguments name, or -1 and -1.
func (s *search) locate(occurrenceArg, groupArg int) (start, end int, err error) {
	occurrence, group := intOr(s.args, occurrenceArg, s.row, 1), intOr(s.args, groupArg, s.row, 0)
	if occurrence < 1 || group < 0 {
		return -1, -1, outOfRange(min(occurrence, group))
	}
	if s.re != nil && s.from == 0 && group == 0 {
		if start, end, applies := s.re.NthRun(s.text, occurrence); applies {
			return start, end, nil
		}
	}
	for range occurrence {
		if found, err := s.next(); !found {
			return -1, -1, err
		}
	}
	start, end = s.re.Group(group)
	return start, end, nil
}

func (s *search) like() (err error) {
	found := s.re != nil
	if found {
		found, err = s.re.Match(s.text)
	}
	appendBool(s.out, found)
	return err
}

func (s *search) count() error {
	for n := int64(0); ; n++ {
		if found, err := s.next(); !found {
			s.out.AppendInt(n, 0)
			return err
		}
	}
}

func (s *search) position() error {
	at, end, err := s.locate(3, 6)
	if intOr(s.args, 4, s.row, 0) != 0 {
		at = end
	}
	if at > 0 {
		at = characterCount(s.text[:at])
	}
	s.out.AppendInt(int64(at+1), 0)
	return err
}

func (s *search) substring() error {
	start, end, err := s.locate(3, 5)
	s.out.AppendText(s.text[max(start, 0):max(end, 0)])
	return err
}

func (s *search) replace() error {
	occurrence := intOr(s.args, 4, s.row, 0)
	if occurrence < 0 {
		return outOfRange(occurrence)
	}
	dst, copied := s.out.Bytes, 0
	for n := 1; (occurrence == 0 || n <= occurrence) && len(dst)-len(s.out.Bytes) <= maxResultBytes; n++ {
		found, err := s.next()
		if err != nil {
			return err
		}
		if !found {
			break
		}
		if n >= occurrence {
			start, end := s.re.Group(0)
			dst, copied = s.expand(append(dst, s.text[copied:start]...), textOr(s.args, 2, s.row, "")), end
		}
	}
	return endText(s.out, append(dst, s.text[copied:]...))
}

// replacementOfClass knows the patterns, such as [^0-9] or \s+, that are one class of characters.
func replacementOfClass(texts []string) *byteMap {
	re, err := pattern.CompileRegexp(texts[0], "", false)
	if err != nil || len(texts[1]) > 1 {
		return nil
	}
	members, repeated := re.Class()
	if members == nil {
		return nil
	}
	m := newByteMap()
	for b, isMember := range members {
		if isMember {
			m.set(byte(b), texts[1])
			m[b].squeezed = uint8(mem.Bit(repeated))
		}
	}
	return m
}

// expand appends a replacement, with the text of the last match's groups in it.
func (s *search) expand(dst, replacement []byte) []byte {
	for limit := len(dst) + maxResultBytes; len(replacement) > 1 && len(dst) <= limit; {
		at := bytes.IndexByte(replacement[:len(replacement)-1], '\\')
		if at < 0 {
			break
		}
		switch dst = append(dst, replacement[:at]...); {
		case replacement[at+1] == '\\':
			dst = append(dst, '\\')
		case '1' <= replacement[at+1] && replacement[at+1] <= '9':
			start, end := s.re.Group(int(replacement[at+1] - '0'))
			dst = append(dst, s.text[max(start, 0):max(end, 0)]...)
		default:
			dst = append(dst, replacement[at:at+2]...)
		}
		replacement = replacement[at+2:]
	}
	return append(dst, replacement...)
}
