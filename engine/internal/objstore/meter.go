package objstore

import (
	"context"
	"sync/atomic"
)

// Meter counts the traffic of the calls made under a context.
type Meter struct {
	Requests atomic.Int64 // HTTP requests, retries included, and reads of local files.
	Bytes    atomic.Int64 // Bytes of objects read.

	outer *Meter
}

type meterKey struct{}

// WithMeter returns a context whose calls are counted by m, and still by any meter that
// ctx has: a scan can have its own within a statement's. A Meter serves one such context.
func WithMeter(ctx context.Context, m *Meter) context.Context {
	m.outer = meterOf(ctx)
	return context.WithValue(ctx, meterKey{}, m)
}

func meterOf(ctx context.Context) *Meter {
	m, _ := ctx.Value(meterKey{}).(*Meter)
	return m
}

func (m *Meter) add(requests, bytes int) {
	for ; m != nil; m = m.outer {
		m.Requests.Add(int64(requests))
		m.Bytes.Add(int64(bytes))
	}
}
