package stats

import (
	"context"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// DefaultBuckets is the size of a histogram, unless another is asked for.
const DefaultBuckets = 254

// Options says how to gather.
type Options struct {
	Share    float64                 // Of the rows to look at, above 0 and up to 1. All are counted.
	Buckets  func(column string) int // The size of a column's histogram; 1 for none.
	Settings config.Settings
	Counters *source.Counters
	Now      time.Time
}

// Gather reads a table, and returns the statistics of its visible columns.
func Gather(ctx context.Context, table source.Table, options Options) (*Table, error) {
	request := source.Request{Settings: options.Settings, Counters: options.Counters}
	var columns []source.Column
	for position, column := range table.Describe().Columns {
		if !column.Hidden {
			columns, request.Columns = append(columns, column), append(request.Columns, position)
		}
	}
	workers, ctx := errgroup.WithContext(ctx)
	scan, err := table.Scan(ctx, request)
	if err != nil {
		return nil, err
	}
	defer scan.Close()
	collectors := make([]*Collector, options.Settings.WorkerCount())
	for i := range collectors {
		c, reader := newCollector(columns, exactOnGather), scan.NewReader()
		c.thorough, collectors[i] = true, c
		workers.Go(func() (err error) {
			defer sqlerr.Recover(&err)
			return c.drain(ctx, reader, options.Share)
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	all := collectors[0]
	for _, c := range collectors[1:] {
		all.merge(c)
	}
	gathered := all.Finish(options.Now)
	for i, column := range columns {
		if size := options.Buckets(column.Name); size > 1 {
			gathered.Columns[column.Name].Histogram = all.sample.histogram(i, size)
		}
	}
	return gathered, nil
}

func (c *Collector) drain(ctx context.Context, reader source.Reader, share float64) error {
	for {
		morsel, ok, err := reader.NextMorsel()
		if !ok || err != nil {
			return err
		}
		if err := c.drainMorsel(ctx, reader, morsel, share); err != nil {
			return err
		}
	}
}

// drainMorsel samples whole batches, so that the others need not be decoded. It always takes the
// table's first, since that may be all there is.
func (c *Collector) drainMorsel(ctx context.Context, reader source.Reader, morsel int, share float64) (err error) {
	batch := vector.NewBatch(len(c.columns))
	for number := 0; ctx.Err() == nil; number++ {
		if batch.Rows, err = reader.NextBatch(); batch.Rows == 0 || err != nil {
			return err
		}
		place := vector.MixDigests(uint64(morsel), uint64(number))
		if float64(place) > share*math.MaxUint64 && morsel+number > 0 {
			c.skipped += int64(batch.Rows)
			continue
		}
		for i := range batch.Columns {
			if batch.Columns[i], err = reader.Column(i, nil); err != nil {
				return err
			}
		}
		c.add(batch)
		c.sample.draw(batch, place, c.columns)
	}
	return ctx.Err()
}
