//go:build integration && linux

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	budgetMB      = 32
	maxResidentMB = budgetMB*3/2 + 50

	// largeTable is 2,560,000 rows of 128 bytes of text, all different: over ten times the budget.
	largeTable = `CREATE TABLE digits AS SELECT LEVEL - 1 n FROM dual CONNECT BY LEVEL <= 1600;
		CREATE VIEW large AS SELECT n, RPAD(MOD(n * 7919, 2560000), 128, ' and so on') s
		FROM (SELECT a.n * 1600 + b.n n FROM digits a, digits b);`
	largeSort = "SELECT SUM(n * MOD(ROWNUM, 1000)), COUNT(s) FROM (SELECT * FROM large ORDER BY s)"
)

// peakResidentMB does not use getrusage, whose figure includes the parent's at the time of the fork.
func (s *shell) peakResidentMB() int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	s.must(err)
	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	s.must(err)
	return kilobytes >> 10
}

func TestWorkTenTimesTheBudgetStaysWithinIt(t *testing.T) {
	u := newUser(t)
	database := filepath.Join(u.home, "db")
	u.sql(largeTable, "--db", database)
	for name, statements := range map[string][]string{
		"aggregation": {"SELECT COUNT(*), SUM(total), MAX(s) FROM (SELECT s, SUM(n) total FROM large GROUP BY s)"},
		"distinct":    {"SELECT COUNT(*), MIN(s) FROM (SELECT DISTINCT s FROM large)"},
		"join":        {"SELECT COUNT(*), SUM(a.n + b.n) FROM large a JOIN large b ON a.s = b.s"},
		"sort":        {largeSort},
		"window":      {"SELECT SUM(n * r), COUNT(s) FROM (SELECT n, s, RANK() OVER (PARTITION BY MOD(n, 5000) ORDER BY s) r FROM large)"},
		"CTAS":        {"CREATE TABLE copied AS SELECT * FROM large", "SELECT SUM(n), MAX(s) FROM copied", "DROP TABLE copied"},
	} {
		run := func(t *testing.T, memory string) (rows [][]any, residentMB int) {
			s := (&user{t, u.home, u.env}).startShell("--db", database)
			defer s.kill()
			s.rows("%memory " + memory)
			for _, statement := range statements {
				rows = append(rows, s.rows(statement)...)
			}
			return rows, s.peakResidentMB()
		}
		t.Run(name, func(t *testing.T) {
			want, unbounded := run(t, "4GB")
			got, resident := run(t, fmt.Sprint(budgetMB, "MB"))
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, and %v with ample memory", got, want)
			}
			if t.Logf("%d MB resident, and %d MB with ample memory", resident, unbounded); resident > maxResidentMB {
				t.Errorf("that is over %d MB", maxResidentMB)
			}
		})
	}
}

// awaitFileIn returns the mode of a file in the folder, once the process has one open.
func (s *shell) awaitFileIn(folder string) os.FileMode {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", s.process.Process.Pid))
		s.must(err)
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			if info, err := os.Stat(descriptor); err == nil && strings.HasPrefix(target, folder) && info.Size() > 0 {
				return info.Mode()
			}
		}
	}
	s.Fatal("nothing was spilled")
	return 0
}

func TestSpillFilesArePrivateAndGoWithTheProcess(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		u, folder := newUser(t), t.TempDir()
		u.sql(largeTable, "--db", "db")
		u.env = append(u.env, "TMPDIR="+folder)
		s := u.startShell("--db", "db")
		s.rows("%memory 8MB")
		s.send(largeSort)
		if mode := s.awaitFileIn(folder); mode != 0o600 {
			t.Errorf("a spill file has mode %v", mode)
		}
		u.must(s.process.Process.Signal(signal))
		_ = s.process.Wait()
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("%v left %v (%v)", signal, left, err)
		}
	}
}
