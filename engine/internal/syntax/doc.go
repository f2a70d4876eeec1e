// Package syntax turns Oracle-style SQL text into trees.
//
// It knows the grammar and nothing of what names mean. Every node carries its span: a range
// of bytes in the text that was parsed. Unquoted names are folded to upper case.
//
// Errors are *sqlerr.Error values with Oracle's number and the place. Valid Oracle syntax
// that Lakebook lacks is refused by name, as ORA-03001. No error quotes a text literal, which
// might be a secret. Parsing takes time and memory in proportion to the text, and the limits
// below bound the depth of every tree, so that later stages may recurse freely.
package syntax

// Limits on one statement.
const (
	MaxStatementBytes = 16 << 20
	MaxTokens         = 1 << 20
	MaxNameBytes      = 128
	MaxQueryDepth     = 255  // Queries within queries.
	MaxDepth          = 4000 // Operators, parentheses and joins within one another.
)
