package engine

import (
	"iter"

	"github.com/lakebook/lakebook/engine/internal/syntax"
)

// Token is one lexical element of SQL text.
type Token = syntax.Token

// The classes of token that an editor tells apart.
const (
	WordToken    = syntax.WordToken
	QuotedToken  = syntax.QuotedToken
	TextToken    = syntax.TextToken
	SymbolToken  = syntax.SymbolToken
	CommentToken = syntax.CommentToken
)

// Tokens yields every token of text, comments included. Any text will do, however broken.
func Tokens(text string) iter.Seq[Token] { return syntax.Tokens(text) }
