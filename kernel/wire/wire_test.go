package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

const patience = 30 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func next(t *testing.T, messages <-chan Message) Message {
	t.Helper()
	select {
	case m := <-messages:
		return m
	case <-time.After(patience):
		t.Fatal("no message arrived")
		return Message{}
	}
}

func pair(t *testing.T, c Connection) (*Server, *Client) {
	t.Helper()
	server := must(Listen(c))
	t.Cleanup(server.Close)
	client := must(Dial(t.Context(), c))
	t.Cleanup(client.Close)
	return server, client
}

func roundTrip(t *testing.T, server *Server, client *Client) {
	t.Helper()
	id := must(client.Request(Shell, "execute_request", NewExecuteRequest("x")))
	request := next(t, server.Requests(Shell))
	if request.Header.ID != id {
		t.Fatalf("the kernel received %+v, want request %s", request.Header, id)
	}
	check(t, server.Reply(request, "execute_reply", nil))
	if reply := next(t, client.Messages()); reply.Parent.ID != id || reply.Channel != Shell {
		t.Fatalf("reply %+v does not answer %s", reply, id)
	}
}

func TestAQuestionWaitsForStdinToConnect(t *testing.T) {
	c := must(NewTCPConnection())
	server, _ := pair(t, c)
	sent := make(chan error, 1)
	go func() { sent <- server.sendToStdin(t.Context(), "late", [][]byte{[]byte("question")}) }()
	time.Sleep(20 * time.Millisecond)
	late := must(openPeer(connectRaw(t, c, c.StdinPort), zmq4.Dealer, "late", maxOutputBytes))
	defer late.close()
	check(t, <-sent)
}

func connectRaw(t *testing.T, c Connection, port int) net.Conn {
	conn := must(net.Dial(c.address(port)))
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestIPCReplacesStaleSockets(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("kernels use TCP on Windows")
	}
	dir := must(os.MkdirTemp("", "ipc")) // t.TempDir can be too long for a socket's name.
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	c := NewIPCConnection(dir)
	stale := must(net.Listen(c.address(c.ShellPort))).(*net.UnixListener)
	stale.SetUnlinkOnClose(false)
	check(t, stale.Close())

	server, client := pair(t, c)
	if _, err := Listen(c); err == nil {
		t.Error("a second kernel took over sockets that are in use")
	}
	roundTrip(t, server, client)
}

func TestConnectionFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kernel.json")
	c := must(NewTCPConnection())
	check(t, c.Write(path))
	if got := must(ReadConnection(path)); got != c {
		t.Errorf("read %+v, wrote %+v", got, c)
	}
	for text, want := range map[string]string{
		`{`: "unexpected end", `{}`: "five ports", `{"transport":"udp"}`: "udp",
		`{"key":"k","signature_scheme":"hmac-md5"}`: "hmac-md5",
	} {
		check(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := ReadConnection(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error about %s", text, err, want)
		}
	}
}

func TestWrongKeyIsNotDelivered(t *testing.T) {
	c := must(NewTCPConnection())
	server, client := pair(t, c)
	stranger := must(openPeer(connectRaw(t, c, c.ShellPort), zmq4.Dealer, "stranger", maxSignalBytes))
	defer stranger.close()
	check(t, stranger.send(must(signer{[]byte("wrong")}.encode(must(NewMessage(Shell, "s", "execute_request", nil))))))
	if _, err := stranger.receive(); !errors.Is(err, io.EOF) {
		t.Fatalf("the stranger got %v, want to be disconnected", err)
	}
	roundTrip(t, server, client)
}

func TestBadPeersAffectOnlyThemselves(t *testing.T) {
	c := must(NewTCPConnection())
	server, _ := pair(t, c)
	greeting := make([]byte, greetingBytes)
	copy(greeting, "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL")
	ready := func(metadata string) []byte {
		return slices.Concat(greeting, []byte{flagCommand, byte(6 + len(metadata))}, []byte("\x05READY"+metadata))
	}
	dealer := ready("\x0bSocket-Type\x00\x00\x00\x06DEALER")
	const absurd = "\x7f\xff\xff\xff\xff\xff\xff\xff"
	for _, port := range c.ports() {
		connectRaw(t, c, *port) // Says nothing, and stays.
		for name, sent := range map[string][]byte{
			"HTTP":             bytes.Repeat([]byte("GET / HTTP/1.1\r\n"), 8),
			"absurd handshake": slices.Concat(greeting, []byte("\x06"+absurd)),
			"cut metadata":     ready("\x03ab"),
			"unknown type":     ready("\x0bSocket-Type\x00\x00\x00\x01?"),
			"absurd frame":     slices.Concat(dealer, []byte("\x02"+absurd)),
			"endless frames":   slices.Concat(dealer, bytes.Repeat([]byte{flagMore, 0}, maxFrames+1)),
		} {
			conn := connectRaw(t, c, *port)
			must(conn.Write(sent))
			check(t, conn.SetReadDeadline(time.Now().Add(patience)))
			if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
				t.Fatalf("%s: the peer was not disconnected", name)
			}
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), handshakeTimeout/2)
	defer cancel()
	late := must(Dial(ctx, c))
	defer late.Close()
	roundTrip(t, server, late)
}

func TestStalledSubscriberIsDropped(t *testing.T) {
	c := must(NewTCPConnection())
	server, client := pair(t, c)
	stalled := must(openPeer(connectRaw(t, c, c.IOPubPort), zmq4.Sub, "", maxOutputBytes))
	defer stalled.close()
	check(t, stalled.send([][]byte{{1}}))
	must(stalled.receive()) // The welcome, and the last thing that it reads.

	laggard := server.sockets[IOPub].connected()[1]
	filler := [][]byte{make([]byte, 1<<20)}
	for sent := 0; laggard.send(filler) == nil; sent++ {
		if sent > 4*maxQueuedBytes>>20 {
			t.Fatal("the queue is not bounded")
		}
		check(t, server.Publish(Header{}, "stream", Stream{Text: "x"}))
		if m := next(t, client.Messages()); m.Header.Type != "stream" {
			t.Fatalf("the healthy subscriber got %+v", m)
		}
	}
	<-laggard.done
}

func TestCloseDeliversLastMessages(t *testing.T) {
	c := must(NewTCPConnection())
	server := must(Listen(c))
	client := must(Dial(t.Context(), c))
	defer client.Close()
	const sent = 50
	for range sent {
		check(t, server.Publish(Header{}, "status", Status{"idle"}))
	}
	server.Close()
	received := 0
	for range client.Messages() {
		received++
	}
	if received != sent || client.Err() == nil {
		t.Errorf("received %d of %d messages, then error %v", received, sent, client.Err())
	}
}

func TestHeartbeatEchoes(t *testing.T) {
	c := must(NewTCPConnection())
	pair(t, c)
	p := must(openPeer(connectRaw(t, c, c.HeartbeatPort), zmq4.Req, "", maxSignalBytes))
	defer p.close()
	check(t, p.send([][]byte{{}, []byte("ping")}))
	if got := must(p.receive()); len(got) != 2 || string(got[1]) != "ping" {
		t.Errorf("echo is %q", got)
	}
}

func FuzzDecode(f *testing.F) {
	valid := bytes.Join(must(signer{}.encode(must(NewMessage(Shell, "s", "execute_request", NewExecuteRequest("x"))))), []byte{0})
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		damaged := slices.Clone(valid)
		damaged[random.IntN(len(damaged))] = byte(random.IntN(128))
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, joined []byte) {
		m, err := signer{}.decode(Shell, bytes.Split(joined, []byte{0}))
		if err != nil {
			return
		}
		signed := signer{[]byte("key")}
		again, err := signed.decode(Shell, must(signed.encode(m)))
		if err != nil || again.Header != m.Header || !bytes.Equal(again.Content, m.Content) {
			t.Errorf("%+v came back as %+v, %v", m, again, err)
		}
	})
}
