package function

import (
	"cmp"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/types"
)

// Formats are a session's models for the conversions between text and datetimes that name none.
// One that is empty is the standard one.
type Formats struct{ Date, Timestamp, Zoned string }

// Set checks a model, and makes it the one for a kind of datetime.
func (f *Formats) Set(kind types.Kind, model string) error {
	_, err := datefmt.Compile(model, types.NanoScale)
	if err == nil {
		*f.of(kind) = model
	}
	return err
}

func (f *Formats) of(kind types.Kind) *string {
	switch kind {
	case timestamp:
		return &f.Timestamp
	case zoned:
		return &f.Zoned
	}
	return &f.Date
}

// writing returns the model by which a kind of datetime is written.
func (f Formats) writing(kind types.Kind) string {
	standard := Formats{datefmt.DefaultDate, datefmt.DefaultTimestamp, datefmt.DefaultZoned}
	return cmp.Or(*f.of(kind), *standard.of(kind))
}
