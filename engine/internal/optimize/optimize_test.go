package optimize

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/explain"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

var update = flag.Bool("update", false, "rewrite the golden plans")

// TestGoldenPlans plans the queries in testdata. Each ends with a semicolon, and is followed by
// its plan and a blank line.
func TestGoldenPlans(t *testing.T) {
	files, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			path := "testdata/" + file.Name()
			golden, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var cases []string
			for want := range strings.SplitSeq(strings.TrimSpace(string(golden)), "\n\n") {
				sql, _, _ := strings.Cut(want, ";")
				newShop().plan(t, sql, config.Settings{CheckPlans: true, NoRewrites: true})
				got := sql + ";\n" + shown(t, sql)
				if cases = append(cases, got); got != want && !*update {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			}
			if *update {
				if err := os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// shown returns a plan with each step's rows and predicates on its own line.
func shown(t *testing.T, sql string) string {
	query := newShop().plan(t, sql, config.Settings{CheckPlans: true})
	if err := Estimate(t.Context(), query); err != nil {
		t.Fatal(err)
	}
	described := explain.Describe(query, "SELECT", config.Settings{})
	var lines []string
	for _, step := range described.Steps[1:] {
		line := fmt.Sprintf("%9.0f %s%s %s", step.Rows, strings.Repeat("  ", step.Depth), step.Operation, step.Name)
		line = strings.TrimRight(line, " ")
		if step.Access != "" {
			line += " on " + step.Access
		}
		if step.Filter != "" {
			line += " where " + step.Filter
		}
		lines = append(lines, strings.ReplaceAll(line, `"`, ""))
	}
	return strings.Join(append(lines, described.Notes...), "\n")
}

const (
	keyLookup = "SELECT name FROM buyers WHERE id = 7"
	oneTable  = "SELECT channel, SUM(price) FROM sales WHERE units > 3 AND channel <> 'web' GROUP BY channel ORDER BY 2 FETCH FIRST 3 ROWS ONLY"
	star      = `SELECT t.name, SUM(s.price) FROM sales s, buyers b, towns t, items i, refunds r
		WHERE s.buyer = b.id AND b.town = t.id AND s.item = i.id AND r.sale = s.id AND i.brand = 'Acme' GROUP BY t.name`
)

func TestTablesAreAskedOnlyForAChoice(t *testing.T) {
	for sql, want := range map[string]int64{
		keyLookup: 0,
		oneTable:  0,
		"SELECT id FROM sales WHERE price > (SELECT AVG(price) FROM sales)": 0,
		star: 5,
	} {
		s := newShop()
		if s.plan(t, sql, config.Settings{}); s.asked.Load() != want {
			t.Errorf("%s: asked for %d estimates, want %d", sql, s.asked.Load(), want)
		}
	}
}

func TestPlansDoNotDependOnWorkers(t *testing.T) {
	hash := func(workers int) uint32 {
		settings := config.Settings{Workers: workers}
		return explain.Describe(newShop().plan(t, star, settings), "SELECT", settings).Hash
	}
	for workers := 2; workers < 20; workers++ {
		if hash(workers) != hash(1) {
			t.Fatalf("the plan for %d workers is not that for one", workers)
		}
	}
}

// TestLargeQueriesStaySmall would not end if a rewrite doubled its work at each level.
func TestLargeQueriesStaySmall(t *testing.T) {
	repeat := func(times int, format string) (text string) {
		for i := 1; i <= times; i++ {
			text += strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i-1)).Replace(format)
		}
		return text
	}
	for name, sql := range map[string]string{
		"joins":       "SELECT 1 FROM towns t0" + repeat(80, " JOIN towns t# ON t#.id = t@.id"),
		"outer joins": "SELECT t80.name FROM towns t0" + repeat(80, " LEFT JOIN towns t# ON t#.name = t@.county"),
		"products":    "SELECT 1 FROM towns t0" + repeat(15, ", towns t#"),
		"views":       "SELECT * FROM " + repeat(40, "(SELECT id + id AS id FROM ") + "towns" + repeat(40, ")") + " WHERE id > 5",
		"joined views": "SELECT * FROM " + repeat(40, "(SELECT v.id + v.id AS id FROM ") + "towns" +
			repeat(40, " v JOIN towns t ON t.id = v.id)") + " WHERE id > 5",
		"with":       "WITH w0 AS (SELECT id FROM towns)" + repeat(40, ", w# AS (SELECT id FROM w@ UNION ALL SELECT id FROM w@)") + " SELECT * FROM w40",
		"subqueries": "SELECT 1" + repeat(40, ", (SELECT MAX(b.id) FROM buyers b WHERE b.town < t.id + #)") + " FROM towns t",
		"tests":      "SELECT 1 FROM towns t WHERE 1 = 1" + repeat(40, " AND id > (SELECT MAX(b.id) FROM buyers b WHERE b.town < t.id + #)"),
		"nesting": "SELECT 1 FROM towns t0 WHERE" + repeat(12, " id < (SELECT COUNT(*) FROM towns t# WHERE t#.id > t@.id + t0.id AND") +
			" 1 = 1" + repeat(12, ")"),
		"ors": "SELECT 1 FROM towns WHERE id = 0" + repeat(3000, " OR id = #"),
	} {
		t.Run(name, func(t *testing.T) {
			nodes := 0
			plan.Walk(newShop().plan(t, sql, config.Settings{CheckPlans: true}).Root, func(plan.Node) { nodes++ })
			if nodes > 5000 {
				t.Errorf("the plan has %d nodes", nodes)
			}
		})
	}
}

func TestValidatorNamesALostColumn(t *testing.T) {
	query := newShop().bind(t, keyLookup)
	query.Columns = []*plan.Column{newColumn("LOST", types.Of(types.Number))}
	if err := Query(t.Context(), query, config.Settings{CheckPlans: true}); !sqlerr.Is(err, sqlerr.Internal) || !strings.Contains(err.Error(), "LOST") {
		t.Errorf("got %v, want ORA-00600 about LOST", err)
	}
}

func BenchmarkQuery(b *testing.B) {
	for _, c := range [][2]string{{"key lookup", keyLookup}, {"one table", oneTable}, {"five tables", star}} {
		b.Run(c[0], func(b *testing.B) {
			s := newShop()
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				query := s.bind(b, c[1])
				b.StartTimer()
				if err := Query(b.Context(), query, config.Settings{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
