package notebook

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/lakebook/lakebook/notebook/internal/kerneltest"
	"github.com/lakebook/lakebook/notebook/ipynb"
)

func TestMain(m *testing.M) { kerneltest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A fixture is a running server on a folder of its own.
type fixture struct {
	*testing.T
	server   *Server
	dir, log string
	stop     func()
}

func start(t *testing.T, adjust ...func(*Config)) *fixture {
	t.Parallel()
	base := t.TempDir()
	f := &fixture{T: t, dir: filepath.Join(base, "root"), log: filepath.Join(base, "log")}
	f.write(".keep", "")
	log := must(os.Create(f.log))
	config := Config{Dir: f.dir, Port: new(0), Specs: kerneltest.Specs(), Log: log}
	for _, change := range adjust {
		change(&config)
	}
	f.server = must(Listen(config))
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- f.server.Serve(ctx) }()
	f.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
		_ = log.Close()
	})
	t.Cleanup(f.stop)
	return f
}

func (f *fixture) write(name, text string) {
	path := filepath.Join(f.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		f.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(f.dir, name))))
}

type response struct {
	*http.Response
	text string
}

func (r response) object() ipynb.Object { return must(ipynb.ParseObject([]byte(r.text))) }

func (r response) field(key string) string { return ipynb.Text(r.object(), key) }

// send makes a request such as "GET /api" with exactly the given "Name: value" headers.
func (f *fixture) send(want int, request, body string, headers ...string) response {
	f.Helper()
	method, path, _ := strings.Cut(request, " /")
	r := must(http.NewRequest(method, f.server.URL()+path, strings.NewReader(body)))
	r.Close = true
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Add(name, value)
	}
	r.Host = r.Header.Get("Host")
	answer := must(http.DefaultTransport.RoundTrip(r))
	defer func() { _ = answer.Body.Close() }()
	text := string(must(io.ReadAll(answer.Body)))
	if answer.StatusCode != want {
		f.Errorf("%s %q: status %d, want %d: %s", request, headers, answer.StatusCode, want, text)
	}
	if strings.Contains(text, filepath.Dir(f.dir)) {
		f.Errorf("%s names a path of the host: %s", request, text)
	}
	return response{answer, text}
}

// call is send with the token.
func (f *fixture) call(want int, request, body string, headers ...string) response {
	f.Helper()
	return f.send(want, request, body, append(headers, "Authorization: token "+f.server.Token())...)
}

func textFile(text string) string {
	return `{"type":"file","format":"text","content":` + string(must(json.Marshal(text))) + `}`
}

func (f *fixture) expect(what string, got, want any) {
	f.Helper()
	if got != want {
		f.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

func (f *fixture) contains(text, want string) {
	f.Helper()
	if !strings.Contains(text, want) {
		f.Errorf("%q is missing from %q", want, text)
	}
}
