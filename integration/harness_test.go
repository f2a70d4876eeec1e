//go:build integration

package integration

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain sets these, once.
var (
	lakebook string // The binary under test.
	tools    string // The directory of python, jupyter, minio and the rest.
)

func TestMain(m *testing.M) {
	if tools = filepath.Join(os.Getenv("LAKEBOOK_TOOLS"), "bin"); tools == "bin" {
		log.Fatal("LAKEBOOK_TOOLS is not set: run these tests with make test-integration")
	}
	dir, err := os.MkdirTemp("", "lakebook-integration")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	lakebook = filepath.Join(dir, "lakebook")
	if output, err := exec.Command("go", "build", "-o", lakebook, "..").CombinedOutput(); err != nil {
		log.Panicf("build lakebook: %v\n%s", err, output)
	}
	m.Run()
}

// user is someone with an empty home directory, the tools on their path, the kernel
// installed, and no credentials or settings from whoever runs the tests.
type user struct {
	testing.TB
	home string
	env  []string
}

func newUser(t testing.TB) *user {
	t.Helper()
	u := &user{TB: t, home: t.TempDir()}
	u.env = []string{
		"HOME=" + u.home, "TZ=UTC", "LANG=C.UTF-8", "AWS_EC2_METADATA_DISABLED=true",
		"PATH=" + strings.Join([]string{filepath.Dir(lakebook), tools, os.Getenv("PATH")}, string(os.PathListSeparator)),
		// The sample lake is generated once for all the tests.
		"XDG_CACHE_HOME=" + filepath.Join(filepath.Dir(lakebook), "cache"),
	}
	u.run(lakebook, "install")
	return u
}

// tool returns the path of a program in the tools' environment.
func tool(name string) string { return filepath.Join(tools, name) }

// command prepares a program to run in the user's home. It is killed when the test ends.
func (u *user) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(u.Context(), program, args...)
	command.Dir, command.Env, command.WaitDelay = u.home, u.env, 10*time.Second
	return command
}

// run runs a program that must succeed, and returns its standard output.
func (u *user) run(program string, args ...string) string {
	u.Helper()
	var stderr bytes.Buffer
	command := u.command(program, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		u.Fatalf("%s %.200q: %v\n%s%s", filepath.Base(program), args, err, stdout, &stderr)
	}
	return string(stdout)
}

// python runs a script in the python directory, which must succeed.
func (u *user) python(script string, args ...string) string {
	u.Helper()
	path, err := filepath.Abs(filepath.Join("python", script))
	u.must(err)
	return u.run(tool("python"), append([]string{path}, args...)...)
}

// answer is one line of "lakebook sql --format json". Its numbers are json.Numbers.
type answer struct {
	Columns        []string
	Rows           [][]any
	Message, Error string
}

// sql runs a script that must succeed, and returns an answer for each statement.
func (u *user) sql(script string, flags ...string) (answers []answer) {
	u.Helper()
	decoder := json.NewDecoder(strings.NewReader(u.run(lakebook, append([]string{"sql", "--format", "json", "-c", script}, flags...)...)))
	for decoder.UseNumber(); decoder.More(); {
		var a answer
		u.must(decoder.Decode(&a))
		answers = append(answers, a)
	}
	return answers
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

// freeAddress returns a loopback host and port that nothing listens on.
func (u *user) freeAddress() string {
	u.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	u.must(err)
	u.must(listener.Close())
	return listener.Addr().String()
}

// serve starts a server, waits until readyURL answers 200, and stops it when the test ends.
func (u *user) serve(command *exec.Cmd, readyURL string) {
	u.Helper()
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	u.must(command.Start())
	u.Cleanup(func() {
		if _ = command.Wait(); u.Failed() {
			u.Logf("%s said:\n%s", filepath.Base(command.Path), &output)
		}
	})
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if response, err := http.Get(readyURL); err == nil {
			if u.must(response.Body.Close()); response.StatusCode == http.StatusOK {
				return
			}
		}
	}
	u.Fatalf("%s did not become ready", command.Path)
}

// minio is a running, empty MinIO server.
type minio struct{ url, accessKey, secretKey string }

func (u *user) startMinIO() minio {
	u.Helper()
	address := u.freeAddress()
	m := minio{"http://" + address, "integration", rand.Text()}
	command := u.command(tool("minio"), "server", "--quiet", "--address", address, u.TempDir())
	command.Env = append(slices.Clip(u.env),
		"MINIO_ROOT_USER="+m.accessKey, "MINIO_ROOT_PASSWORD="+m.secretKey, "MINIO_BROWSER=off", "MINIO_UPDATE=off")
	u.serve(command, m.url+"/minio/health/cluster")
	return m
}
