package pattern

// MatchOnce is LIKE with no escape character, for a pattern that is not worth compiling.
func MatchOnce(pattern, text []byte) bool {
	p, t, afterPercent, retryAt := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '%':
			if p++; p == len(pattern) {
				return true
			}
			afterPercent, retryAt = p, t
		case p < len(pattern) && pattern[p] == '_':
			p, t = p+1, t+characterSize(text[t:])
		case p < len(pattern) && pattern[p] == text[t]:
			p, t = p+1, t+1
		case afterPercent < 0:
			return false
		default: // The last percent sign takes one more character.
			retryAt += characterSize(text[retryAt:])
			p, t = afterPercent, retryAt
		}
	}
	for p < len(pattern) && pattern[p] == '%' {
		p++
	}
	return p == len(pattern)
}
