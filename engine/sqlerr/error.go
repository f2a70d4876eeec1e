// Package sqlerr holds the errors that users see: Oracle's number, the place in the
// statement, and a way out. No message may hold a secret.
package sqlerr

import (
	"context"
	"errors"
	"fmt"
)

// Span is a range of bytes in a statement's text. The zero Span is no place.
type Span struct{ Start, End int }

// Error is a failed statement.
type Error struct {
	Code    Code
	Message string
	Span    Span
	Hint    string // What the user can do about it.
	cause   error
}

// New returns an error with no place. As with fmt.Errorf, %w records a cause.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// At returns an error about the text at span.
func At(span Span, code Code, format string, args ...any) *Error {
	e := New(code, format, args...)
	e.Span = span
	return e
}

// WithHint sets the way out, and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Error gives the number and the message, and the hint on a line of its own.
func (e *Error) Error() string {
	text := e.Code.String() + ": " + e.Message
	if e.Hint != "" {
		text += "\n" + e.Hint
	}
	return text
}

func (e *Error) Unwrap() error { return e.cause }

// From returns the Error in err's chain. Cancellation becomes ORA-01013; anything else
// that has no number is our own fault, ORA-00600.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return &Error{Code: Cancelled, Message: "user requested cancel of current operation", cause: err}
	}
	return New(Internal, "internal error: %w", err)
}

// Is reports whether err is an Error with the given code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// Place gives err the span, unless it already has one.
func Place(err error, span Span) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Span != (Span{}) {
		return err
	}
	placed := *e
	placed.Span = span
	return &placed
}

// Recover, deferred once in each goroutine, turns a panic into ORA-00600 in *err.
func Recover(err *error) {
	if r := recover(); r != nil {
		*err = New(Internal, "internal error: %v at %s", r, panicSite()).
			WithHint("This is a fault in Lakebook. Only this statement failed.")
	}
}
