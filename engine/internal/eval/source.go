package eval

import (
	"sync"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// SourceFilter restates a scan's filter in the terms that its table can prune by.
func SourceFilter(scan *plan.Scan) source.Filter {
	var filter source.Filter
	for _, conjunct := range scan.Filter {
		if column, domain, ok := plan.DomainOf(conjunct); ok {
			domain.Column = scan.PositionOf(column)
			filter.Domains = append(filter.Domains, domain)
			continue
		}
		columns := plan.AddColumns(nil, conjunct)
		if len(columns) == 0 || plan.IsVolatile(conjunct) {
			continue
		}
		test := source.Test{Passes: rowTest(conjunct, columns)}
		for _, column := range columns {
			test.Columns = append(test.Columns, scan.PositionOf(column))
		}
		filter.Tests = append(filter.Tests, test)
	}
	return filter
}

func rowTest(predicate plan.Expr, columns []*plan.Column) func([]types.Value) bool {
	var mu sync.Mutex
	var selector Selector
	var row *vector.Batch
	return func(values []types.Value) bool {
		mu.Lock()
		defer mu.Unlock()
		if selector == nil {
			selector = CompileSelector(predicate, columns, config.Settings{NoDictionaries: true})
			row = vector.NewBatch(len(columns))
			row.Rows = 1
		}
		for i, value := range values {
			row.Columns[i].Reset(vector.FormOf(columns[i].Typ.Kind))
			row.Columns[i].AppendValue(value)
		}
		sel, err := selector.Select(row)
		return err != nil || len(sel) > 0
	}
}
