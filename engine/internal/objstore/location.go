package objstore

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Location is what a URI names: an object, a folder, or the objects that match a pattern.
type Location struct {
	Store Store
	Key   string // With wildcards, * is any run of characters, slashes included, and ? is one.
}

func (l Location) String() string { return l.Store.URI(l.Key) }

// HasWildcard reports whether Key is a pattern.
func (l Location) HasWildcard() bool { return len(l.Prefix()) < len(l.Key) }

// Prefix is what all of the location's keys start with.
func (l Location) Prefix() string {
	if i := strings.IndexAny(l.Key, "*?"); i >= 0 {
		return l.Key[:i]
	}
	return l.Key
}

// Root is the folder that the location's files lie below: the last one before the first
// wildcard or, with none, Key taken as a folder. It is empty or ends in a slash.
func (l Location) Root() string {
	switch {
	case l.HasWildcard():
		return l.Key[:strings.LastIndexByte(l.Prefix(), '/')+1]
	case l.isFolder():
		return l.Key
	}
	return l.Key + "/"
}

// ListPrefix is what the keys of all the location's files start with, unless it names one outright.
func (l Location) ListPrefix() string {
	if l.HasWildcard() {
		return l.Prefix()
	}
	return l.Root()
}

func (l Location) isFolder() bool { return l.Key == "" || strings.HasSuffix(l.Key, "/") }

// Matches reports whether the key fits the pattern or, with no wildcard, is Key or lies below it.
func (l Location) Matches(key string) bool {
	switch {
	case !l.HasWildcard():
		return key == l.Key || strings.HasPrefix(key, l.Root())
	case l.isFolder():
		return matchWildcards(l.Key+"*", key)
	}
	return matchWildcards(l.Key, key)
}

// Selects reports whether the object is one of the location's data files: it matches, and
// is not empty, a folder marker, or hidden below the root.
func (l Location) Selects(object Object) bool {
	if object.Size == 0 || strings.HasSuffix(object.Key, "/") || !l.Matches(object.Key) {
		return false
	}
	below, ok := strings.CutPrefix(object.Key, l.Root())
	return !ok || !Hidden(below)
}

// Hidden reports whether any name in a relative path starts with _ or a dot, as the
// leftovers of jobs do.
func Hidden(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name != "" && (name[0] == '_' || name[0] == '.') {
			return true
		}
	}
	return false
}

// Named returns the object that the location names outright. It reports false for a
// pattern, a folder, or a name that no data file has, all of which have to be listed.
func (l Location) Named(ctx context.Context) (Object, bool, error) {
	if l.HasWildcard() || l.isFolder() {
		return Object{}, false, nil
	}
	object, err := l.Store.Stat(ctx, l.Key)
	if sqlerr.Is(err, sqlerr.ObjectNotFound) {
		return Object{}, false, nil
	}
	return object, err == nil && object.Size > 0, err
}

// matchWildcards backtracks to the last star only, which is enough and never exponential.
func matchWildcards(pattern, text string) bool {
	p, t, afterStar, starEnd := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			afterStar, starEnd = p, t
		case p < len(pattern) && pattern[p] == '?':
			_, size := utf8.DecodeRuneInString(text[t:])
			p, t = p+1, t+size
		case p < len(pattern) && pattern[p] == text[t]:
			p, t = p+1, t+1
		case afterStar >= 0:
			_, size := utf8.DecodeRuneInString(text[starEnd:])
			starEnd += size
			p, t = afterStar, starEnd
		default:
			return false
		}
	}
	return strings.TrimLeft(pattern[p:], "*") == ""
}
