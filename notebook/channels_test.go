package notebook

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/ipynb"
)

// A tab is a front end attached to a kernel.
type tab struct {
	socket *websocket.Conn
	form   framing
}

func (f *fixture) newKernel() string {
	return "/api/kernels/" + f.call(201, "POST /api/kernels", "").field("id")
}

func (f *fixture) attach(kernel, session string, protocols ...string) tab {
	url := "ws" + strings.Trim(f.server.URL(), "htp/") + kernel + "/channels?session_id=" + session
	socket, _, err := (&websocket.Dialer{Subprotocols: protocols}).Dial(url, http.Header{"Authorization": {"token " + f.server.Token()}})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = socket.Close() })
	_ = socket.SetReadDeadline(time.Now().Add(time.Minute))
	if socket.Subprotocol() == protocolV1 {
		return tab{socket, v1Framing{}}
	}
	return tab{socket, jsonFraming{}}
}

func (b tab) send(m wire.Message) { must(0, send(b.socket, b.form, m)) }

func (b tab) submit(code string) {
	b.send(must(wire.NewMessage(wire.Shell, "tab", "execute_request", wire.ExecuteRequest{Code: code, AllowStdin: true})))
}

// until reads up to a message whose type and content hold the words, and returns all that it read.
func (b tab) until(words ...string) (seen string, last wire.Message) {
	for len(words) > 0 {
		kind, frame, err := b.socket.ReadMessage()
		last = must(b.form.decode(must(kind, err), frame))
		line := last.Header.Type + " " + string(last.Content)
		if last.Header.Type == "status" && last.Parent.ID != "" {
			line = strings.Replace(line, "status", "cell", 1)
		}
		seen += line + "\n"
		for i, word := range words {
			if strings.Contains(line, word) {
				words = append(words[:i:i], words[i+1:]...)
				break
			}
		}
	}
	return seen, last
}

const cellIdle = `cell {"execution_state":"idle"}`

func (b tab) run(code string) string {
	b.submit(code)
	seen, _ := b.until("execute_reply", cellIdle)
	return seen
}

func (b tab) pid() int {
	_, text, _ := strings.Cut(b.run("pid"), `"text":"`)
	text, _, _ = strings.Cut(text, `\n`)
	return must(strconv.Atoi(text))
}

func alive(pid int) bool {
	p, err := os.FindProcess(pid)
	return err == nil && p.Signal(syscall.Signal(0)) == nil
}

// leave closes the tab, and returns once the server has noticed.
func (f *fixture) leave(b tab, kernel string, remaining int) {
	_ = b.socket.Close()
	for f.call(200, "GET "+kernel, "").object()["connections"] != json.Number(strconv.Itoa(remaining)) {
		time.Sleep(time.Millisecond)
	}
}

func TestOutputGoesToAllAndRepliesToTheAsker(t *testing.T) {
	f := start(t)
	kernel := f.newKernel()
	asker, other := f.attach(kernel, "a"), f.attach(kernel, "b", protocolV1)
	f.expect("the subprotocol", other.socket.Subprotocol(), protocolV1)
	other.run("print first")
	asker.until("first", cellIdle)
	asker.submit("ask")
	_, question := asker.until("input_request")
	answer := must(wire.NewMessage(wire.Stdin, "tab", "input_reply", wire.InputReply{Value: "typed"}))
	answer.Parent = question.Header
	asker.send(answer)
	asker.until("typed", "execute_reply", cellIdle)
	asker.run("print last")
	if seen, _ := other.until("typed", "last"); strings.Contains(seen, "_re") {
		t.Errorf("the other tab saw:\n%s", seen)
	}
}

func TestOutputMadeWhileAwayArrives(t *testing.T) {
	for name, c := range map[string]struct {
		returnsAs string
		watchers  int
	}{"reconnect": {"a", 0}, "reconnect beside another tab": {"a", 1}, "reopened page": {"new", 0}} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			kernel := f.newKernel()
			for range c.watchers {
				f.attach(kernel, "watcher").run("")
			}
			first := f.attach(kernel, "a")
			first.submit("print before\nawait go\nprint after")
			first.until("before")
			f.expect("the state", f.call(200, "GET "+kernel, "").field("execution_state"), "busy")
			f.leave(first, kernel, c.watchers)
			f.write("go", "")
			for f.call(200, "GET "+kernel, "").field("execution_state") != "idle" {
				time.Sleep(time.Millisecond)
			}
			if seen, _ := f.attach(kernel, c.returnsAs).until("after", "execute_reply", cellIdle); strings.Contains(seen, "before") {
				t.Errorf("output was repeated:\n%s", seen)
			}
		})
	}
}

func TestInterruptAndRestart(t *testing.T) {
	f := start(t)
	kernel := f.newKernel()
	b := f.attach(kernel, "a")
	first := b.pid()
	b.submit("sleep")
	b.until("busy")
	f.call(204, "POST "+kernel+"/interrupt", "")
	b.until("execute_reply", cellIdle)
	f.call(200, "POST "+kernel+"/restart", "")
	if second := b.pid(); second == first || alive(first) {
		t.Errorf("process %d was replaced by %d, and is alive: %v", first, second, alive(first))
	}
}

func TestDeadKernelIsRestartedButNotForEver(t *testing.T) {
	f := start(t)
	kernel := f.newKernel()
	b := f.attach(kernel, "a")
	for deaths := 1; ; deaths++ {
		b.submit("die")
		if seen, _ := b.until("status"); strings.Contains(seen, "dead") {
			f.expect("deaths", deaths, 5)
			break
		}
		f.contains(b.run("print back"), "back")
	}
	f.call(409, "POST "+kernel+"/interrupt", "")
	f.call(200, "POST "+kernel+"/restart", "")
	f.contains(b.run("print again"), "again")
}

func TestNoKernelOutlivesTheServer(t *testing.T) {
	f := start(t)
	pid := f.attach(f.newKernel(), "a").pid()
	f.stop()
	f.expect("the kernel is alive", alive(pid), false)
}

func TestGarbageHarmsOnlyItsSender(t *testing.T) {
	f := start(t)
	kernel := f.newKernel()
	good, bad := f.attach(kernel, "a"), f.attach(kernel, "b", protocolV1)
	must(0, bad.socket.WriteMessage(websocket.BinaryMessage, []byte("\xff\xff\xff\xff\xff\xff\xff\x7f")))
	if _, _, err := bad.socket.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseInvalidFramePayloadData) {
		t.Errorf("the sender got %v", err)
	}
	f.contains(good.run("print fine"), "fine")
}

func TestSessionsKeepOneKernelForAPath(t *testing.T) {
	f := start(t)
	f.write("d/here", "v1 in its folder")
	var tabs sync.WaitGroup
	for range 4 {
		tabs.Go(func() { f.call(201, "POST /api/sessions", `{"path":"d/a.ipynb","kernel":{"name":"lakebook"}}`) })
	}
	tabs.Wait()
	session := "/api/sessions/" + f.call(201, "POST /api/sessions", `{"path":"d/a.ipynb"}`).field("id")
	kernelOf := func(r response) string { return "/api/kernels/" + ipynb.Text(ipynb.Child(r.object(), "kernel"), "id") }
	first := kernelOf(f.call(200, "PATCH "+session, `{"path":"d/b.ipynb"}`))
	f.contains(f.attach(first, "a").run("show here"), "in its folder")
	f.call(404, "PATCH "+session, `{"kernel":{"name":"nope"}}`)
	second := kernelOf(f.call(200, "PATCH "+session, `{"kernel":{"name":"lakebook"}}`))
	f.call(404, "GET "+first, "")
	f.call(204, "DELETE "+second, "")
	f.expect("sessions", f.call(200, "GET /api/sessions", "").text, "[]")
	f.expect("kernels", f.call(200, "GET /api/kernels", "").text, "[]")
}

func TestInstalledKernelspecsWorkOverTCPToo(t *testing.T) {
	f := start(t, func(c *Config) { c.Specs.DataDirs, c.KernelTCP = []string{filepath.Join(c.Dir, "data")}, true })
	argv := must(json.Marshal([]string{f.server.kernels.Specs.Executable, "kernel", "-f", "{connection_file}"}))
	f.write("data/kernels/Other/kernel.json", `{"argv":`+string(argv)+`,"env":{"KEY":"planted"}}`)
	f.write("data/kernels/Other/logo-32x32.png", "picture")
	f.write("data/kernels/damaged/kernel.json", `{`)
	if list := f.call(200, "GET /api/kernelspecs", "").text; strings.Contains(list, "planted") || strings.Contains(list, "damaged") {
		t.Errorf("the list is %s", list)
	}
	f.expect("the logo", f.call(200, "GET /kernelspecs/other/logo-32x32.png", "").text, "picture")
	f.call(404, "GET /kernelspecs/other/kernel.json", "")
	kernel := "/api/kernels/" + f.call(201, "POST /api/kernels", `{"name":"other"}`).field("id")
	f.contains(f.attach(kernel, "a").run("print hello"), "hello")
}

func TestFramingsCarryBuffersAndSurviveDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	m := must(wire.NewMessage(wire.Shell, "s", "comm_msg", nil))
	m.Buffers = [][]byte{{1, 2}, {}, {3}}
	for _, form := range []framing{v1Framing{}, jsonFraming{}} {
		kind, frame, err := form.encode(m)
		if got := must(form.decode(must(kind, err), frame)); !reflect.DeepEqual(got, m) {
			t.Errorf("%T: got %+v, want %+v", form, got, m)
		}
		for range 2000 {
			damaged := append([]byte(nil), frame[:1+random.IntN(len(frame))]...)
			damaged[random.IntN(min(len(damaged), 80))] = byte(random.Uint32())
			_, _ = form.decode(kind, damaged) // It may refuse, but must not panic.
		}
	}
}
