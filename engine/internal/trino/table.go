package trino

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// table is the result of a statement that runs when it is scanned.
type table struct {
	accelerator *Accelerator
	description source.Description
	sql         string
	files       []*fileTable
	results     []value
	estimate    source.Estimate
}

// CanEvaluate reports whether a predicate over a scan's columns can be sent with it.
func (a *Accelerator) CanEvaluate(ctx context.Context, scan *plan.Scan, predicate plan.Expr) bool {
	r, open, err := (&translator{ctx: ctx}).files(scan)
	if err == nil && slices.Contains(open, predicate) {
		_, err = r.scope.expr(predicate)
	}
	return err == nil
}

// Table returns a table of some columns of a subplan's rows, in no particular order. It asks
// nothing of the cluster. It fails with a source.Obstacle if the subplan cannot be sent.
func (a *Accelerator) Table(ctx context.Context, root plan.Node, columns []*plan.Column) (source.Table, error) {
	translation := translator{ctx: ctx}
	sent, shown, results, err := translation.statement(root, columns)
	if err != nil {
		return nil, err
	}
	t := &table{accelerator: a, sql: sent, files: translation.tables, results: results}
	t.estimate.Rows = root.Stats().EstimatedRows
	var names []string
	for _, files := range t.files {
		t.estimate.Files, t.estimate.FilesTotal = t.estimate.Files+len(files.Files), t.estimate.FilesTotal+files.Listed
		if !slices.Contains(names, files.owner) {
			names = append(names, files.owner)
		}
	}
	t.description = source.Description{Name: strings.Join(names, ","), Storage: source.Remote, Statement: shown}
	for _, column := range columns {
		t.description.Columns = append(t.description.Columns, source.Column{Name: column.Name, Type: column.Typ})
	}
	return t, nil
}

func (t *table) Describe() *source.Description { return &t.description }

func (t *table) Estimate(context.Context, []int, source.Filter) (source.Estimate, error) {
	return t.estimate, nil
}

func (t *table) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	s := &scan{Request: request, table: t, batches: make(chan *vector.Batch, 1)}
	ctx, s.stop = context.WithCancel(ctx)
	go func() {
		defer close(s.batches)
		defer sqlerr.Recover(&s.err)
		s.err = s.stream(ctx)
	}()
	return s, nil
}

// scan hands out the rows as they arrive, a batch to a morsel.
type scan struct {
	source.Request
	table   *table
	stop    context.CancelFunc
	batches chan *vector.Batch
	err     error // Set before batches is closed.

	mu      sync.Mutex
	claimed int
}

func (s *scan) stream(ctx context.Context) error {
	const whole = 1000
	t, counters := s.table, s.Counters
	counters.Files.Add(int64(t.estimate.Files))
	counters.FilesTotal.Add(int64(t.estimate.FilesTotal))
	counters.Total.Store(whole)
	schema, err := t.accelerator.prepare(ctx, t.files, counters)
	if err != nil {
		return err
	}
	progress := func(info driver.QueryProgressInfo) {
		counters.Done.Store(int64(float64(info.QueryStats.ProgressPercentage) * whole / 100))
	}
	batch := s.newBatch()
	flush := func() error {
		select {
		case s.batches <- batch:
			batch = s.newBatch()
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	err = t.accelerator.run(ctx, request{sql: t.sql, schema: schema, progress: progress, received: &counters.Received}, func(row []any) error {
		if err := s.add(batch, row); err != nil || batch.Rows < s.Settings.BatchSize() {
			return err
		}
		return flush()
	})
	for _, files := range t.files {
		if err == nil {
			err = files.Recheck(ctx)
		}
	}
	if err != nil {
		return err
	}
	counters.Done.Store(whole)
	return flush()
}

func (s *scan) newBatch() *vector.Batch {
	batch := &vector.Batch{}
	for _, column := range s.Columns {
		batch.Columns = append(batch.Columns, vector.New(s.table.description.Columns[column].Type.Kind))
	}
	return batch
}

func (s *scan) add(batch *vector.Batch, row []any) error {
	if len(row) < len(s.table.results) {
		return errMalformed
	}
	for i, column := range s.Columns {
		decoded, err := decode(s.table.results[column].class, row[column])
		if err != nil {
			return err
		}
		batch.Columns[i].AppendValue(decoded)
	}
	batch.Rows++
	return nil
}

// decode takes what the driver gives for a value of a class.
func decode(c class, sent any) (types.Value, error) {
	switch sent := sent.(type) {
	case nil:
		return types.Value{}, nil
	case bool:
		return expect(c == boolean, types.NewBool(sent))
	case int64:
		return expect(c == integer, types.NewInt(sent))
	case float64:
		return expect(c == double, types.NewDouble(sent))
	case []byte:
		return expect(c == text, types.NewText(string(sent)))
	case time.Time:
		return expect(c == datetime, types.NewExact(types.Timestamp, types.MomentOfTime(sent).Decimal()))
	case string:
		if c > datetime {
			return finish(c, sent)
		}
		number, ok := types.ScanDecimal(sent)
		return expect(c == decimal && ok, types.NewExact(types.Number, number))
	}
	return expect(false, types.Value{})
}

func expect(ok bool, v types.Value) (types.Value, error) {
	if !ok {
		return v, errMalformed
	}
	return v, nil
}

func (s *scan) NewReader() source.Reader { return &reader{scan: s} }

func (s *scan) Close() {
	s.stop()
	for range s.batches {
	}
}

// reader reads each batch that it claims as a scan of its own.
type reader struct {
	source.Reader
	scan *scan
}

func (r *reader) NextMorsel() (number int, ok bool, err error) {
	s := r.scan
	s.mu.Lock()
	defer s.mu.Unlock()
	batch, ok := <-s.batches
	if !ok {
		return 0, false, s.err
	}
	s.claimed++
	r.Reader = source.ScanBatches([]*vector.Batch{batch}, s.Settings.BatchSize()).NewReader()
	_, ok, err = r.Reader.NextMorsel()
	return s.claimed - 1, ok, err
}
