package shell

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lakebook/lakebook/render"
)

func run(t *testing.T, script string, options Options) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	options.Stdout, options.Stderr = &out, &errs
	err = Run(t.Context(), strings.NewReader(script), options)
	return out.String(), errs.String(), err
}

func TestEachStatementIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	stdin, send := io.Pipe()
	receive, stdout := io.Pipe()
	done := make(chan error)
	go func() {
		done <- Run(t.Context(), nil, Options{Format: render.JSONFormat, KeepGoing: true, Stdin: stdin, Stdout: stdout, Stderr: io.Discard})
	}()
	lines := bufio.NewReader(receive)
	for _, exchange := range [][2]string{
		{
			"SELECT 7/2 n, TIMESTAMP '2024-01-05 10:20:30.75' t, NULL z, 0d/0 f, -1d/0 i, HEXTORAW('0a') r, 1=1 b\nFROM dual;\n",
			`{"columns":["N","T","Z","F","I","R","B"],"rows":[[3.5,"2024-01-05 10:20:30.75",null,"NaN","-Infinity","0A",true]]}`,
		},
		{"SELECT 1 a FROM dual WHERE 1 = 0;\n", `{"columns":["A"],"rows":[]}`},
		{"BEGIN\n  NULL;\nEND;\n/\n", `{"message":"PL/SQL procedure successfully completed."}`},
		{"SELECT * FROM nope;\n", `{"error":"ORA-00942: `},
		{"%assert SELECT 1 FROM dual\n", `{"message":"Assertion passed."}`},
		{"%rows 1\n", `{"message":`},
		{"SELECT LEVEL n FROM dual CONNECT BY LEVEL < 9;\n", `{"columns":["N"],"rows":[[1]],"more":true}`},
	} {
		_, sendErr := io.WriteString(send, exchange[0])
		line, err := lines.ReadString('\n')
		if sendErr != nil || err != nil || !strings.HasPrefix(line, exchange[1]) {
			t.Errorf("%q was answered by %s (%v, %v), want %s", exchange[0], line, sendErr, err, exchange[1])
		}
	}
	if err := errors.Join(send.Close(), <-done); !errors.Is(err, ErrFailed) {
		t.Errorf("after a failed statement the run ended with %v", err)
	}
}

func TestAFailedScriptStopsAndRollsBack(t *testing.T) {
	options := Options{Database: t.TempDir(), Format: render.CSVFormat, Parameters: []string{"n=7"}}
	if _, _, err := run(t, "CREATE TABLE t (a NUMBER); INSERT INTO t VALUES (:n)", options); err != nil {
		t.Fatal(err)
	}
	_, stderr, err := run(t, "DELETE FROM t;\nSELECT nope FROM t;\nDROP TABLE t", options)
	if !errors.Is(err, ErrFailed) || !strings.Contains(stderr, "statement 2, line 2, column 8") || !strings.Contains(stderr, "rolled back") {
		t.Errorf("the script ended with %v, and said %s", err, stderr)
	}
	if stdout, _, err := run(t, "SELECT a FROM t; SELECT 'x,y' AS b FROM t", options); stdout != "A\n7\n\nB\n\"x,y\"\n" {
		t.Errorf("the table holds %q (%v)", stdout, err)
	}
}

func TestAFailureAmongRowsIsStillOneLineOfJSON(t *testing.T) {
	const script = `CREATE TABLE t AS SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 300000;
		SELECT n, 0 / (9000 - n) FROM t; SELECT n, 0 / (300000 - n) FROM t`
	stdout, _, _ := run(t, script, Options{Format: render.JSONFormat, KeepGoing: true})
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	if len(lines) != 3 || !strings.HasPrefix(lines[1], `{"error":"ORA-01476`) {
		t.Fatalf("an early failure printed %.200q", lines)
	}
	var late struct{ Error string }
	if err := json.Unmarshal([]byte(lines[2]), &late); err != nil || !strings.HasPrefix(late.Error, "ORA-01476") {
		t.Errorf("a late failure printed error %q (%v)", late.Error, err)
	}
}

func TestScriptsAsWindowsSavesThem(t *testing.T) {
	const script = "\ufeff%set a=é\r\nSELECT :a AS a\r\nFROM dual\r\n/\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(script)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{script, wide} {
		if stdout, stderr, _ := run(t, text, Options{Format: render.CSVFormat}); stdout != "A\né\n" {
			t.Errorf("printed %q and %q", stdout, stderr)
		}
	}
}

type endlessLine struct{}

func (endlessLine) Read(p []byte) (int, error) { return len(p), nil }

func TestAnEndlessLineIsRefused(t *testing.T) {
	if err := Run(t.Context(), endlessLine{}, Options{Format: render.CSVFormat}); err == nil || !strings.Contains(err.Error(), "64 MB") {
		t.Errorf("ended with %v", err)
	}
}

func TestAScriptWrittenForSQLPlus(t *testing.T) {
	options := Options{Database: t.TempDir(), Format: render.JSONFormat}
	stdout, _, err := run(t, "REM it's a note\r\nSET PAGESIZE 0\r\nCOLUMN n FORMAT 999\r\nCREATE TABLE t (n NUMBER);\r\n"+
		"PROMPT it's made; now (fill it\r\nINSERT INTO t VALUES (1);\r\nexit;\r\nINSERT INTO t VALUES (2);", options)
	if err != nil || !strings.Contains(stdout, `{"message":"it's made; now (fill it"}`) {
		t.Fatalf("got %s, %v", stdout, err)
	}
	if stdout, _, _ = run(t, "SELECT SUM(n) FROM t", options); !strings.Contains(stdout, "[[1]]") {
		t.Errorf("EXIT should commit the first row and stop, but the sum is %s", stdout)
	}
	if stdout, _, _ = run(t, "SELECT 'caf\xe9' FROM dual", options); !strings.Contains(stdout, "not UTF-8") {
		t.Errorf("text in another character set gave %s", stdout)
	}
}
