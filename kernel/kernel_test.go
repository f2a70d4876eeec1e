package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/magics"
)

const endless = `WITH n AS (SELECT LEVEL i FROM dual CONNECT BY LEVEL <= 20000)
SELECT COUNT(*) FROM n a, n b, n c WHERE MOD(a.i * b.i, 7) + c.i < 0`

// frontend is a client of a kernel that runs in the test's process.
type frontend struct {
	*testing.T
	client    *wire.Client
	exchanges map[string]*exchange
	stopped   chan struct{}
}

// exchange is what a request has had in answer so far.
type exchange struct {
	reply    *wire.Message
	question *wire.Message
	outputs  []wire.Message // As a notebook would hold them.
	all      strings.Builder
	idle     bool
}

func start(t *testing.T, dir string) *frontend {
	t.Helper()
	f := &frontend{T: t, exchanges: map[string]*exchange{}, stopped: make(chan struct{})}
	runner, err := magics.Open(dir)
	f.must(err)
	var connection wire.Connection
	var k *Kernel
	for attempt := 0; k == nil; attempt++ { // Another test's connection may take a port first.
		connection, err = wire.NewTCPConnection()
		f.must(err)
		if k, err = Listen(connection, runner, "test"); attempt == 10 {
			f.must(err)
		}
	}
	go func() {
		defer close(f.stopped)
		if err := k.Serve(t.Context()); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-f.stopped })
	f.client, err = wire.Dial(context.Background(), connection)
	f.must(err)
	t.Cleanup(f.client.Close)
	return f
}

func (f *frontend) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *frontend) send(channel wire.Channel, msgType string, content any) *exchange {
	id, err := f.client.Request(channel, msgType, content)
	f.must(err)
	f.exchanges[id] = &exchange{}
	return f.exchanges[id]
}

func (f *frontend) queue(code string) *exchange {
	return f.send(wire.Shell, "execute_request", wire.Object{"code": code, "allow_stdin": true})
}

// await reads messages until done holds.
func (f *frontend) await(done func() bool) {
	f.Helper()
	timeout := time.After(time.Minute)
	for !done() {
		select {
		case m, open := <-f.client.Messages():
			if !open {
				f.Fatal(f.client.Err())
			}
			f.file(m)
		case <-timeout:
			f.Fatal("the kernel did not answer")
		}
	}
}

func (f *frontend) file(m wire.Message) {
	e := f.exchanges[m.Parent.ID]
	if e == nil {
		return
	}
	e.all.Write(m.Content)
	switch {
	case m.Channel == wire.Stdin:
		e.question = &m
	case m.Channel != wire.IOPub:
		e.reply = &m
	case m.Header.Type == "status":
		e.idle = strings.Contains(string(m.Content), "idle")
	case e.idle:
		f.Errorf("%s came after idle", m.Header.Type)
	case m.Header.Type == "clear_output":
		e.outputs = nil
	case m.Header.Type == "update_display_data":
		e.outputs[len(e.outputs)-1].Content = m.Content
	case m.Header.Type != "execute_input":
		e.outputs = append(e.outputs, m)
	}
	if e.idle && e.reply != nil {
		delete(f.exchanges, m.Parent.ID)
	}
}

// finish waits for the end of a request, and checks that its reply holds each of want.
func (f *frontend) finish(e *exchange, want ...string) *exchange {
	f.Helper()
	f.await(func() bool { return e.idle && e.reply != nil })
	for _, text := range want {
		if !strings.Contains(string(e.reply.Content), text) {
			f.Fatalf("the reply %s lacks %s", e.reply.Content, text)
		}
	}
	return e
}

const ok, failed, aborted = `"status":"ok"`, `"status":"error"`, `"status":"aborted"`

func (f *frontend) run(code string) *exchange {
	f.Helper()
	return f.finish(f.queue(code), ok)
}

func (e *exchange) types() (types []string) {
	for _, m := range e.outputs {
		if !strings.Contains(string(m.Content), `"data":{}`) { // On a busy machine, an emptied progress bar.
			types = append(types, m.Header.Type)
		}
	}
	return types
}

func TestEveryResultIsShownAndAnErrorIsPlaced(t *testing.T) {
	f := start(t, "")
	if e := f.run("-- Only a comment."); len(e.outputs) > 0 {
		t.Errorf("a comment showed %v", e.types())
	}
	e := f.run("SELECT 9007199254740993 AS n FROM dual;\n-- done")
	if !slices.Equal(e.types(), []string{"execute_result"}) || !strings.Contains(e.all.String(), `"columns":[{"name":"N","type":"NUMBER"}]`) {
		t.Errorf("one query showed %s", e.all.String())
	}
	e = f.finish(f.queue("SELECT '😀' FROM dual; SELECT nope FROM dual; SELECT 3 FROM dual"),
		failed, `"ename":"ORA-00904"`, "statement 2", `"lakebook":{"start":29,"end":33}`)
	if !slices.Equal(e.types(), []string{"display_data", "error"}) {
		t.Errorf("a result and an error showed %v", e.types())
	}
}

func TestAFailureAbortsOnlyQueuedCells(t *testing.T) {
	f := start(t, "")
	f.run("CREATE TABLE t AS SELECT 1 AS a FROM dual")
	first, drop := f.queue(endless), f.queue("DROP TABLE t")
	completion := f.send(wire.Shell, "complete_request", wire.Object{"code": "SEL", "cursor_pos": 3})
	f.await(func() bool { return len(first.outputs) > 0 }) // Its progress bar.
	f.finish(f.send(wire.Control, "interrupt_request", nil), ok)
	f.finish(first, failed, "ORA-01013")
	if !slices.Equal(first.types(), []string{"error"}) {
		t.Errorf("the progress bar was left behind: %v", first.types())
	}
	f.finish(drop, aborted)
	f.finish(completion, ok, "SELECT")

	f.finish(f.send(wire.Control, "interrupt_request", nil), ok) // While idle, it is harmless.
	tolerated, next := f.send(wire.Shell, "execute_request", wire.Object{"code": "%nope", "stop_on_error": false}), f.queue("SELECT a FROM t")
	f.finish(tolerated, failed)
	f.finish(next, ok)
}

func TestCompletionCountsCodePoints(t *testing.T) {
	f := start(t, "")
	const code = "SELECT '한😀' FROM du"
	for cursor, want := range map[int]string{19: `"cursor_end":19,"cursor_start":17,"matches":["dual"]`, 999: `"cursor_end":19`, 0: `"cursor_end":0`, -1: `"cursor_end":0`} {
		f.finish(f.send(wire.Shell, "complete_request", wire.Object{"code": code, "cursor_pos": cursor}), ok, want)
	}
}

func TestSilentRequestListsTables(t *testing.T) {
	f := start(t, "")
	f.run("CREATE TABLE t (a DATE)")
	e := f.finish(f.send(wire.Shell, "execute_request", wire.ExecuteRequest{
		Code: "SELECT 1 FROM dual", Silent: true, UserExpressions: map[string]string{"k": "tables", "sum": "1 + 2", "bad": "nope"},
	}), `"execution_count":1`, `{"tables":[{"columns":[{"name":"A","type":"DATE"}],"kind":"TABLE","name":"T"}]}`, `"text/plain":"3"`, "ORA-00904")
	if len(e.outputs) > 0 {
		t.Errorf("a silent request showed %v", e.types())
	}
}

func TestMalformedRequestsChangeNothing(t *testing.T) {
	f := start(t, "")
	for _, msgType := range []string{"execute_request", "complete_request", "inspect_request", "is_complete_request", "history_request", "unknown_request"} {
		for _, content := range []string{`[]`, `"text"`, `{"code":5,"n":"x"}`} {
			f.finish(f.send(wire.Shell, msgType, json.RawMessage(content)), failed)
		}
	}
	f.finish(f.queue("SELECT 1 FROM dual"), ok, `"execution_count":1`)
}

func TestShutdownStopsTheCellAndCommits(t *testing.T) {
	dir := t.TempDir()
	f := start(t, dir)
	f.run("CREATE TABLE t (a NUMBER); INSERT INTO t VALUES (7)")
	f.queue(endless)
	f.finish(f.send(wire.Control, "shutdown_request", wire.Shutdown{Restart: true}), ok, `"restart":true`)
	<-f.stopped
	start(t, dir).run("%assert SELECT SUM(a) = 7 FROM t")
}

func TestPlantedSecretAppearsNowhere(t *testing.T) {
	const secret = "pl4nted/S3cret"
	t.Setenv("PLANTED", secret)
	f := start(t, "")
	asking := f.queue("%credential asked --access-key key")
	f.await(func() bool { return asking.question != nil })
	f.send(wire.Stdin, "input_reply", wire.InputReply{Value: secret})
	seen := f.finish(asking, ok).all.String()

	for _, cell := range []string{
		"BEGIN DBMS_CLOUD.CREATE_CREDENTIAL('A', 'key', '@'); END;",
		"BEGIN DBMS_CLOUD.CREATE_CREDENTIAL(credential_name => 'A', username => 'key', password => '@'); END;",
		"BEGIN DBMS_CLOUD.CREATE_CREDENTIAL('B', 'key' '@'); END;",
		"BEGIN DBMS_CLOUD.CREATE_CREDENTIAL('B', 'key', '@); END;",
		"BEGIN DBMS_CLOUD.CREATE_CREDENTAIL('B', 'key', '@'); END;",
		"EXEC DBMS_CLOUD.UPDATE_CREDENTIAL('A', 'password', '@'); SELECT nope FROM dual",
		"-- EXEC DBMS_CLOUD.CREATE_CREDENTIAL('A', 'key', '@')\nSELECT 1 FROM dual",
		"%expect_error ORA-00001 EXEC DBMS_CLOUD.CREATE_CREDENTIAL('A', 'key', '@')",
		"%credential c --access-key key --secret-env PLANTED", "%credential c --access-key key --secret-env @",
		"%credential c key @", "%credential c --secret=@", "%credential c -@", "%credentail c key @",
		"%set secret_key=@", "# Parameters\npassword = \"@\"", "%set",
		"EXEC DBMS_CLOUD.CREATE_CREDENTIAL('C', 'key', :secret_key)",
		"%endpoint https://user:@@127.0.0.1:1",
		"%schema ftp://127.0.0.1:1/b/k.parquet?X-Amz-Signature=@ --nope",
		"%create_external t ftp://127.0.0.1:1/b/k.parquet?X-Amz-Signature=@",
		"SELECT * FROM user_credentials",
	} {
		cell = strings.Replace(cell, "@", secret, 1)
		if shown := f.finish(f.send(wire.Shell, "execute_request", wire.Object{"code": cell, "stop_on_error": false})).all.String(); strings.Contains(strings.ToLower(shown), "pl4nted") {
			t.Errorf("%q shows its secret: %s", cell, shown)
		}
	}
	seen += f.finish(f.send(wire.Shell, "history_request", wire.Object{"hist_access_type": "tail", "n": 100}), "CREATE_CREDENTIAL").all.String()
	if strings.Contains(seen, "pl4nted") {
		t.Errorf("the secret is in the prompt's cell or the history: %s", seen)
	}
}

func TestMemoryAndGoroutinesStayFlat(t *testing.T) {
	f := start(t, "")
	f.run("CREATE TABLE t AS SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 10")
	after := func(cells int) (heap uint64, goroutines int) {
		const runAll = 200
		for range cells / runAll {
			var queued []*exchange
			for i := range runAll {
				queued = append(queued, f.queue(fmt.Sprintf("%%set i=%d\nSELECT SUM(n) + :i + %[1]d FROM t", i)))
			}
			for _, e := range queued {
				f.finish(e, ok)
			}
		}
		runtime.GC()
		runtime.GC() // The second empties the pools.
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc, runtime.NumGoroutine()
	}
	more := 9000
	if testing.Short() {
		more = 400
	}
	heap, goroutines := after(maxHistoryCells)
	if laterHeap, laterGoroutines := after(more); laterHeap > heap+256<<10 || laterGoroutines > goroutines+2 {
		t.Errorf("the heap went from %d to %d bytes, and goroutines from %d to %d", heap, laterHeap, goroutines, laterGoroutines)
	}
}

func TestFiftyBusyKernelsLoseNoMessage(t *testing.T) {
	kernels, cells := 50, 40
	if testing.Short() {
		cells = 5
	}
	frontends, sent := make([]*frontend, kernels), make([][]*exchange, kernels)
	for i := range frontends {
		frontends[i] = start(t, "")
	}
	for cell := range cells {
		for i, f := range frontends {
			sent[i] = append(sent[i], f.queue(fmt.Sprintf("SELECT 'cell ' || %d FROM dual", cell)))
		}
	}
	for i, f := range frontends {
		for cell, e := range sent[i] {
			if f.finish(e, ok); len(e.outputs) != 1 || !strings.Contains(string(e.outputs[0].Content), fmt.Sprintf(`cell %d\n`, cell)) {
				t.Fatalf("kernel %d, cell %d showed %s", i, cell, e.all.String())
			}
		}
	}
}
