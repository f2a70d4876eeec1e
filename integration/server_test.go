//go:build integration

package integration

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/lakebook/lakebook/kernel/wire"
)

var loadSeconds = flag.Int("load-seconds", 60, "how long each of the 50 kernels is sent 10 cells a second")

// notebookServer is the address of a running "lakebook serve" whose token is "t".
type notebookServer string

func (u *user) startServer() (server notebookServer, kill func() error) {
	u.Helper()
	address := u.freeAddress()
	_, port, err := net.SplitHostPort(address)
	u.must(err)
	command := u.command(lakebook, "serve", "--no-browser", "--token", "t", "--port", port)
	u.serve(command, "http://"+address+"/")
	return notebookServer(address), command.Process.Kill
}

// startKernel returns the channels of a new kernel.
func (s notebookServer) startKernel() (*websocket.Conn, error) {
	response, err := http.Post(fmt.Sprintf("http://%s/api/kernels?token=t", s), "", nil)
	if err != nil {
		return nil, err
	}
	var kernel struct{ ID string }
	if err := errors.Join(json.NewDecoder(response.Body).Decode(&kernel), response.Body.Close()); err != nil {
		return nil, err
	}
	socket, _, err := websocket.DefaultDialer.Dial(fmt.Sprintf("ws://%s/api/kernels/%s/channels?token=t", s, kernel.ID), nil)
	return socket, err
}

func TestFiftyBusyKernelsLoseNoMessage(t *testing.T) {
	server, _ := newUser(t).startServer()
	var kernels errgroup.Group
	cells := 10 * *loadSeconds
	for range 50 {
		socket, err := server.startKernel()
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = socket.Close() }()
		kernels.Go(func() error { return sendCells(socket, cells) })
		kernels.Go(func() error { return expectCells(socket, cells) })
	}
	if err := kernels.Wait(); err != nil {
		t.Fatal(err)
	}
}

// sendCells keeps its pace whether or not the answers do.
func sendCells(socket *websocket.Conn, cells int) error {
	pace := time.Tick(100 * time.Millisecond)
	for i := range cells {
		<-pace
		m, err := wire.NewMessage(wire.Shell, "load", "execute_request", wire.NewExecuteRequest(fmt.Sprintf("SELECT 'cell ' || %d || '.' AS c", i)))
		if err := errors.Join(err, socket.WriteJSON(m)); err != nil {
			return err
		}
	}
	return nil
}

// expectCells reads every cell's reply, and its messages on IOPub in their order.
func expectCells(socket *websocket.Conn, cells int) error {
	var outputs []string
	for i := range cells {
		outputs = append(outputs, "busy", "SELECT", fmt.Sprintf("cell %d.", i), "idle")
	}
	for replies := 0; replies < cells || len(outputs) > 0; {
		var m wire.Message
		if err := errors.Join(socket.SetReadDeadline(time.Now().Add(time.Minute)), socket.ReadJSON(&m)); err != nil {
			return fmt.Errorf("after %d replies: %w", replies, err)
		}
		switch {
		case m.Channel == wire.Shell:
			replies++
		case strings.Contains(string(m.Content), "progress") || m.Header.Type == "clear_output": // A starved kernel shows its bar.
		case len(outputs) == 0 || !strings.Contains(string(m.Content), outputs[0]):
			return fmt.Errorf("got %s when %q was due", m.Content, outputs[:min(1, len(outputs))])
		default:
			outputs = slices.Delete(outputs, 0, 1)
		}
	}
	return nil
}

func TestKernelEndsWhenItsServerIsKilled(t *testing.T) {
	u, temp := newUser(t), t.TempDir()
	u.env = append(u.env, "TMPDIR="+temp)
	server, kill := u.startServer()
	socket, err := server.startKernel()
	u.must(err)
	u.must(socket.Close())
	// A kernel removes its sockets as it ends.
	listening := func() bool {
		sockets, _ := filepath.Glob(filepath.Join(temp, "*", "k-*"))
		return len(sockets) > 0
	}
	if !listening() {
		t.Fatal("the kernel has no Unix sockets")
	}
	u.must(kill())
	for deadline := time.Now().Add(time.Minute); listening(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the kernel is still listening")
		}
	}
}
