package explain

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

func TestActualFigures(t *testing.T) {
	id := &plan.Column{Qualifier: "S", Name: "ID", Typ: types.Of(types.Number)}
	scan := &plan.Scan{Table: lakeTable{}, Columns: []*plan.Column{id}, Positions: []int{0}}
	scan.Filter = []plan.Expr{&plan.Compare{Op: plan.Less, Left: id, Right: plan.NewConst(types.NewInt(9))}}
	project := &plan.Project{Input: scan, Assignments: []plan.Assignment{{Column: id, Expr: id}}}
	sort := &plan.Sort{Input: project, Keys: []plan.SortKey{{Expr: id}}}
	for i, n := range []plan.Node{scan, project, sort} {
		f := n.Stats()
		f.EstimatedRows = 2_556_520
		f.Starts.Store(1)
		f.Rows.Store(8)
		f.Nanoseconds.Store(int64(time.Duration(i+1) * 300 * time.Millisecond))
	}
	sort.Memory.Store(300 << 20)
	counters := &scan.Counters
	for counter, n := range map[*atomic.Int64]int64{
		&counters.Files: 2, &counters.FilesTotal: 20, &counters.Requests: 3, &counters.Bytes: 1 << 20, &counters.CacheHits: 1, &counters.CacheMisses: 3,
	} {
		counter.Store(n)
	}
	format, err := ParseFormat("allstats last")
	if err != nil {
		t.Fatal(err)
	}
	described := Describe(&plan.Query{Root: sort, Columns: scan.Columns}, "SELECT", config.Settings{Workers: 2})
	const want = `
--------------------------------------------------------------------------------------------------------------------------------
| Id  | Operation                            | Name  | Starts | E-Rows | A-Rows |       A-Time | Reads | Read Bytes | Used-Mem |
--------------------------------------------------------------------------------------------------------------------------------
|   0 | SELECT STATEMENT                     |       |      1 |  2557K |      8 | 00:00:01.800 |       |            |          |
|   1 |  SORT ORDER BY                       |       |      1 |  2557K |      8 | 00:00:01.800 |       |            |     300M |
|*  2 |   EXTERNAL TABLE ACCESS STORAGE FULL | SALES |      1 |  2557K |      8 | 00:00:00.900 |     3 |      1024K |          |
--------------------------------------------------------------------------------------------------------------------------------

Predicate Information (identified by operation id):
---------------------------------------------------
   2 - storage("S"."ID"<9)
       filter("S"."ID"<9)

Read Information (identified by operation id):
----------------------------------------------
   2 - files: 2 of 20, bytes: 1048576, requests: 3, cache hits: 1 of 4

Note
----
   - Degree of Parallelism is 2`
	if got := strings.Join(described.Lines(format)[1:], "\n"); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

type lakeTable struct{ source.Table }

func (lakeTable) Describe() *source.Description {
	return &source.Description{Name: "SALES", Storage: source.External}
}

func TestFormatWords(t *testing.T) {
	for words, want := range map[string]Format{
		"":                    typical,
		"serial":              typical &^ showParallel,
		"+ROWS, basic":        showRows,
		"-COST -NOTE":         typical &^ (showCost | showNote),
		"TYPICAL IOSTATS":     typical | showIO,
		"ALLSTATS LAST +COST": typical&^showBytes | showIO | showMemory,
	} {
		if got, err := ParseFormat(words); got != want || err != nil {
			t.Errorf("%q: got %b, %v; want %b", words, got, err, want)
		}
	}
}

func TestBracketsAndQuotes(t *testing.T) {
	a, b := &plan.Column{Name: "A"}, plan.NewConst(types.NewText("it's"))
	call := func(name string, args ...plan.Expr) plan.Expr {
		return &plan.Call{Fn: &function.Scalar{Name: name}, Args: args}
	}
	either := &plan.Or{Terms: []plan.Expr{a, &plan.Not{Arg: call("LIKE", a, b)}}}
	for want, e := range map[string]plan.Expr{
		`"A"-"A"-("A"-"A")`:                     call("-", call("-", a, a), call("-", a, a)),
		`("A"+"A")*(-"A")`:                      call("*", call("+", a, a), call("-", a)),
		`"A" AND ("A" OR "A" NOT LIKE 'it''s')`: &plan.And{Terms: []plan.Expr{a, either}},
	} {
		if got := new(printer).expr(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
