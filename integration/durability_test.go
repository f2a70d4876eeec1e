//go:build integration

package integration

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// Each transaction writes a head, which says how many lines it has, and the lines. Some have enough
// for a file of their own, which a later transaction makes dead; and changing a credential replaces
// the log. So a kill can fall in any part of a commit, a reclaiming or a checkpoint.
func transaction(id int) string {
	lines, after := 1+id%50, ""
	switch id % 10 {
	case 3:
		lines = 140_000
		after = fmt.Sprintf("DELETE FROM lines WHERE id = %d AND n > 1;\nUPDATE heads SET lines = 1 WHERE id = %[1]d;\nCOMMIT;\n", id)
	case 6:
		after = fmt.Sprintf("EXEC DBMS_CLOUD.UPDATE_CREDENTIAL('c%d', 'password', 'p%d');\n", id/1000%2, id)
	}
	return fmt.Sprintf(`INSERT INTO heads VALUES (%d, %d);
INSERT INTO lines SELECT %[1]d, n FROM numbers WHERE n <= %[2]d;
COMMIT;
SELECT '%[1]d' AS acknowledged FROM dual;
`, id, lines) + after
}

// writeUntilKilled returns the transactions that a process acknowledged before its kill -9, which
// comes a while after some number of answers.
func (u *user) writeUntilKilled(firstID int, answers int, delay time.Duration) (acknowledged []string, err error) {
	var script strings.Builder
	for id := range 900 {
		script.WriteString(transaction(firstID + id))
	}
	command := u.command(lakebook, "sql", "--db", "db", "--format", "json")
	command.Stdin = strings.NewReader(script.String())
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	var last string
	for lines := bufio.NewScanner(stdout); lines.Scan(); answers-- {
		if answers == 0 {
			time.Sleep(delay)
			_ = command.Process.Kill()
		}
		var a answer
		if last = lines.Text(); json.Unmarshal(lines.Bytes(), &a) == nil && len(a.Rows) == 1 {
			acknowledged = append(acknowledged, a.Rows[0][0].(string))
		}
	}
	if err := command.Wait(); command.ProcessState.Exited() {
		return nil, fmt.Errorf("the process ended by itself: %v, after %s", err, last)
	}
	return acknowledged, nil
}

func TestKilledWritersLoseNoCommitAndLeaveNoHalf(t *testing.T) {
	const kills, writers = 200, 2
	u := newUser(t)
	u.sql(`CREATE TABLE heads (id NUMBER PRIMARY KEY, lines NUMBER);
		CREATE TABLE lines (id NUMBER, n NUMBER);
		CREATE TABLE numbers AS SELECT ROWNUM AS n FROM (SELECT 1 FROM dual CONNECT BY LEVEL <= 400), (SELECT 1 FROM dual CONNECT BY LEVEL <= 400);
		EXEC DBMS_CLOUD.CREATE_CREDENTIAL('c0', 'key', 'p');
		EXEC DBMS_CLOUD.CREATE_CREDENTIAL('c1', 'key', 'p');`, "--db", "db")
	random := rand.New(rand.NewPCG(1, 2))
	acknowledged, total := make([][]string, kills), 0
	for round := 0; round < kills; round += writers {
		var group sync.WaitGroup
		for writer := round; writer < round+writers; writer++ {
			answers, delay := random.IntN(40), time.Duration(random.IntN(3000))*time.Microsecond
			group.Go(func() {
				var err error
				if acknowledged[writer], err = u.writeUntilKilled(1000*writer+writer%10, answers, delay); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	}
	answers := u.sql(`SELECT id FROM heads;
		SELECT * FROM heads FULL JOIN (SELECT id, COUNT(*) AS found FROM lines GROUP BY id) USING (id) WHERE DECODE(lines, found, 0, 1) = 1;`, "--db", "db")
	kept := map[string]bool{}
	for _, row := range answers[0].Rows {
		kept[fmt.Sprint(row[0])] = true
	}
	for _, ids := range acknowledged {
		for _, id := range ids {
			if total++; !kept[id] {
				t.Errorf("transaction %s was acknowledged, and is lost", id)
			}
		}
	}
	if halves := answers[1].Rows; len(halves) > 0 || total == 0 {
		t.Errorf("of %d transactions, these are there in part: %v", total, halves)
	}
	if logs, _ := filepath.Glob(filepath.Join(u.home, "db", "log-*")); len(logs) != 1 {
		t.Errorf("the folder has the logs %v", logs)
	}
	t.Logf("%d commits were acknowledged", total)
}
