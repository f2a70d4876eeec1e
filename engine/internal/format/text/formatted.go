package text

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/mem"
)

// dress is what a number was written with, besides its digits and marks.
type dress struct {
	currency   rune
	accountant bool // It is negative by brackets, or by a minus at its end.
}

// undress appends the plain form of a number as a spreadsheet or a ledger shows it: with a
// currency sign, a minus that is typeset, trails or is brackets, spaces or apostrophes between
// thousands, or full-width digits. It reports false for any other text, plain numbers included.
func undress(dst, text []byte) (plain []byte, d dress, ok bool) {
	start, last := bytes.IndexFunc(text, isFigure), bytes.LastIndexFunc(text, isFigure)
	if start < 0 {
		return dst, d, false
	}
	_, size := utf8.DecodeRune(text[last:])
	end := last + size
	minuses, opened, closed := 0, 0, 0
	for i, r := range mem.String(text) {
		switch r = narrow(r); {
		case start <= i && i < end, unicode.IsSpace(r):
		case r == '-' || r == '−':
			minuses, d.accountant = minuses+1, d.accountant || i >= end
		case r == '(' && i < start:
			opened, d.accountant = opened+1, true
		case r == ')' && i >= end:
			closed++
		case unicode.Is(unicode.Sc, r) && d.currency == 0:
			d.currency = r
		default:
			return dst, d, false
		}
	}
	if opened != closed || minuses+opened > 1 {
		return dst, d, false
	}
	if plain = dst; minuses+opened == 1 {
		plain = append(plain, '-')
	}
	plain, ok = appendFigures(plain, mem.String(text[start:end]))
	return plain, d, ok && !bytes.Equal(plain[len(dst):], text)
}

// appendFigures leaves out the gaps between thousands. An ordinary space counts as one only before
// decimals, since it also divides telephone and account numbers.
func appendFigures(dst []byte, figures string) ([]byte, bool) {
	digits, gapped, spaced, marked := 0, false, false, false
	groupIsWhole := func() bool { return !gapped || marked || digits == 3 }
	for _, r := range figures {
		switch r = narrow(r); {
		case '0' <= r && r <= '9':
			dst, digits = append(dst, byte(r)), digits+1
		case (r == '.' || r == ',') && groupIsWhole():
			dst, marked = append(dst, byte(r)), true
		case strings.ContainsRune(" \u00a0\u202f\u2009'’", r) && !marked && digits <= 3 && groupIsWhole():
			digits, gapped, spaced = 0, true, spaced || r == ' '
		default:
			return dst, false
		}
	}
	return dst, groupIsWhole() && (marked || !spaced)
}

func isFigure(r rune) bool {
	r = narrow(r)
	return '0' <= r && r <= '9' || r == '.'
}

// narrow returns the ASCII character that a full-width one stands for.
func narrow(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

func isDressed(text []byte) bool {
	_, _, ok := undress(nil, text)
	return ok
}
