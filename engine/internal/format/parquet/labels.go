package parquet

import "github.com/lakebook/lakebook/engine/internal/format"

// relabel gives a field what the table now says of it.
func (f *field) relabel(labels map[int]format.Label) {
	label, ok := labels[f.id]
	if !ok || f.id == 0 {
		return
	}
	if label.IsUUID && f.physical == fixedType && f.width == 16 { // Many writers do not say so.
		f.meaning = uuid
	}
	if f.isDropped = label.Name == ""; !f.isDropped {
		f.name = label.Name
	}
}
