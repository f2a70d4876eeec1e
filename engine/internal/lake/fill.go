package lake

import (
	"github.com/lakebook/lakebook/engine/internal/config"
)

// fillCache decodes whole those of the morsel's columns that the cache would admit. If that fails
// they are read as usual, and the query meets the fault only if it selects the faulty rows.
func (r *reader) fillCache() {
	m := r.morsel
	var filled, positions []int
	for i := range m.chunks {
		if m.chunks[i].admit && r.fits(i) {
			filled, positions = append(filled, i), append(positions, m.chunks[i].key.Column)
		}
	}
	if len(filled) > 0 && m.table.kind.Text { // One pass over text costs as much as a second would.
		filled, positions = filled[:0], positions[:0]
		for i := range m.chunks {
			if m.chunks[i].cacheable {
				filled, positions = append(filled, i), append(positions, m.chunks[i].key.Column)
			}
		}
	}
	if len(filled) == 0 {
		return
	}
	r.sieve.active = false
	if err := r.build(filled, positions); err != nil {
		r.decoding.in = nil
		return
	}
	for _, i := range filled {
		m.chunks[i].cached = r.columns[i].builder.Finish()
		m.table.lake.cache.Put(m.entry, m.chunks[i].key, m.chunks[i].cached, m.table.statement)
	}
}

func (r *reader) fits(i int) bool {
	const bytesPerRow = 8
	m := r.morsel
	split := m.Splits()[m.split]
	bytes := split.Bytes
	if split.Counted {
		rowBytes := max(bytesPerRow, m.Statistics(m.split, m.chunks[i].key.Column).Bytes/split.Rows)
		bytes = min(rowBytes, largestCachedChunk) * min(m.rows[0].To-m.rows[0].From, largestCachedChunk)
	}
	return bytes <= largestCachedChunk && m.table.lake.cache.HasRoom(bytes, m.table.statement)
}

func (r *reader) build(filled, positions []int) error {
	m := r.morsel
	run := m.rows[0]
	for _, i := range filled {
		r.columns[i].converter.aim(&m.boundFile, m.columns[i])
		r.columns[i].builder.Start(m.chunks[i].key.Type.Kind, int(max(run.To-run.From, 0)))
	}
	for run.From != run.To {
		limit := int64(config.MaxBatchRows)
		if run.To >= 0 {
			limit = min(limit, run.To-run.From)
		}
		rows, err := r.advance(positions, run.From, int(limit))
		if rows == 0 {
			return err
		}
		for decoded, i := range filled {
			v, err := r.decode(i, decoded, nil)
			if err != nil {
				return err
			}
			r.columns[i].builder.Append(v)
		}
		run.From += int64(rows)
	}
	return nil
}
