// Package iceberg reads the metadata of Apache Iceberg tables: which files make up a snapshot,
// which of their rows are deleted, and which field each column is. The lake reads the rows.
//
// A [Reader] finds a table's current metadata afresh each time. What it remembers of manifests and
// delete files belongs to one version of that metadata, so it is never stale. Values are given as
// the engine holds them, so empty text is NULL. A feature that would change an answer and is not
// implemented is refused by name.
package iceberg

import (
	"sync"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	badMetadata    sqlerr.Code = 20000
	noSuchSnapshot sqlerr.Code = 8180

	maxFileBytes     = 256 << 20 // Of a metadata file or a manifest.
	requestsInFlight = 32
)

// Formats returns the reader of a type of file: parquet, orc or avro.
type Formats func(fileType string, labels map[int]format.Label) (format.Format, error)

// Reader loads tables. It is safe for concurrent use.
type Reader struct {
	client  *objstore.Client
	budget  *mem.Budget
	formats Formats

	mu     sync.Mutex
	parsed map[memoKey]any
	bytes  int64
	tokens map[grant]string
}

// memoKey names a file that one version of a table's metadata leads to.
type memoKey struct{ version, path string }

// NewReader returns a reader whose memory of parsed files lives within a budget.
func NewReader(client *objstore.Client, budget *mem.Budget, formats Formats) *Reader {
	r := &Reader{client: client, budget: budget, formats: formats, parsed: map[memoKey]any{}, tokens: map[grant]string{}}
	budget.OnPressure(func(int64) { r.Forget() })
	return r
}

// Forget drops what has been parsed.
func (r *Reader) Forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forget()
}

func (r *Reader) forget() {
	r.budget.Release(r.bytes)
	clear(r.parsed)
	r.bytes = 0
}

// remember returns what parse returned for a key before, or calls it. Once the results fill their
// share of memory they all go, which also rids it of those of superseded metadata.
func remember[T any](r *Reader, key memoKey, parse func() (value T, bytes int64, err error)) (T, error) {
	r.mu.Lock()
	value, ok := r.parsed[key].(T)
	r.mu.Unlock()
	if ok {
		return value, nil
	}
	value, bytes, err := parse()
	share := r.budget.Limit() / 8
	if err != nil || bytes > share {
		return value, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bytes+bytes > share {
		r.forget()
	}
	if r.budget.TryReserve(bytes) {
		r.parsed[key], r.bytes = value, r.bytes+bytes
	}
	return value, nil
}

// damaged names the file in an error that does not yet.
func damaged(uri string, err error) error {
	if !format.IsDamage(err) {
		return err
	}
	return sqlerr.New(badMetadata, "cannot read the Iceberg file %s: %w", objstore.Redact(uri), err).
		WithHint("If it is damaged, name an earlier metadata file, or roll the table back with the engine that writes it.")
}

func unsupported(feature string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.Unimplemented, "the Iceberg table has "+feature+", which Lakebook cannot read", args...)
}
