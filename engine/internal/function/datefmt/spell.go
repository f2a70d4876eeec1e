package datefmt

import "bytes"

var (
	units = [...]string{
		"ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN", "ELEVEN",
		"TWELVE", "THIRTEEN", "FOURTEEN", "FIFTEEN", "SIXTEEN", "SEVENTEEN", "EIGHTEEN", "NINETEEN",
	}
	tens   = [...]string{2: "TWENTY", "THIRTY", "FORTY", "FIFTY", "SIXTY", "SEVENTY", "EIGHTY", "NINETY"}
	scales = [...]struct {
		size int
		name string
	}{{1e6, " MILLION"}, {1e3, " THOUSAND"}, {100, " HUNDRED"}}
	irregularOrdinals = [...][2]string{
		{"ONE", "FIRST"}, {"TWO", "SECOND"}, {"THREE", "THIRD"}, {"FIVE", "FIFTH"},
		{"EIGHT", "EIGHTH"}, {"NINE", "NINTH"}, {"TWELVE", "TWELFTH"}, {"TY", "TIETH"},
	}
)

// appendSpelled writes n in words. A year is read in pairs of digits, as it is spoken.
func appendSpelled(dst []byte, n int, isYear, ordinal bool) []byte {
	if isYear && n >= 1000 && n%100 >= 10 {
		dst, n = append(appendWords(dst, n/100), ' '), n%100
	}
	dst = appendWords(dst, n)
	if !ordinal {
		return dst
	}
	for _, irregular := range irregularOrdinals {
		if stem, found := bytes.CutSuffix(dst, []byte(irregular[0])); found {
			return append(stem, irregular[1]...)
		}
	}
	return append(dst, "TH"...)
}

func appendWords(dst []byte, n int) []byte {
	for _, scale := range scales {
		if n >= scale.size {
			dst = append(appendWords(dst, n/scale.size), scale.name...)
			if n %= scale.size; n == 0 {
				return dst
			}
			dst = append(dst, ' ')
		}
	}
	if n >= len(units) {
		if dst = append(dst, tens[n/10]...); n%10 == 0 {
			return dst
		}
		dst, n = append(dst, '-'), n%10
	}
	return append(dst, units[n]...)
}

func ordinalSuffix(n int) string {
	if n%100/10 == 1 || n%10 > 3 {
		return "TH"
	}
	return [...]string{"TH", "ST", "ND", "RD"}[n%10]
}
