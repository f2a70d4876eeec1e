package wire

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const acceptRetry = 50 * time.Millisecond

// socket is one listening port of a kernel, and the peers connected to it.
type socket struct {
	kind   zmq4.SocketType
	limit  uint64
	handle func(from *peer, frames [][]byte) error // An error disconnects the peer.

	listener net.Listener
	stop     context.CancelFunc
	serving  sync.WaitGroup

	mu    sync.Mutex
	peers []*peer // Oldest first. Replaced, never changed, so that callers may keep it.
}

func (s *socket) listen(network, address string) (err error) {
	if network == "unix" {
		removeStaleSocket(address)
	}
	if s.listener, err = net.Listen(network, address); err != nil {
		return fmt.Errorf("open the kernel's port: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	s.serving.Go(func() { s.accept(ctx) })
	return nil
}

// removeStaleSocket clears away what a killed kernel left, and nothing else.
func removeStaleSocket(path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeSocket {
		return
	}
	if conn, err := net.Dial("unix", path); err == nil {
		_ = conn.Close()
		return
	}
	_ = os.Remove(path) // If this fails, listening reports it.
}

func (s *socket) accept(ctx context.Context) {
	for {
		conn, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // Out of descriptors, say, which passes as silent peers time out.
			time.Sleep(acceptRetry)
		default:
			s.serving.Go(func() { s.serve(ctx, conn) })
		}
	}
}

func (s *socket) serve(ctx context.Context, conn net.Conn) {
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() })
	p, err := openPeer(conn, s.kind, "", s.limit)
	keep()
	if err != nil {
		return
	}
	defer p.close()
	defer context.AfterFunc(ctx, p.close)()

	s.mu.Lock()
	s.peers = append(slices.Clip(s.peers), p)
	s.mu.Unlock()
	for err == nil {
		var frames [][]byte
		if frames, err = p.receive(); err == nil {
			err = s.handle(p, frames)
		}
	}
	s.mu.Lock()
	s.peers = slices.DeleteFunc(slices.Clone(s.peers), func(other *peer) bool { return other == p })
	s.mu.Unlock()
}

func (s *socket) connected() []*peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peers
}

// sendTo sends to the newest connection of the client with the given identity.
func (s *socket) sendTo(identity string, frames [][]byte) error {
	for _, p := range slices.Backward(s.connected()) {
		if identity != "" && p.identity == identity {
			return p.send(frames)
		}
	}
	return ErrClientGone
}

// close writes what is queued, within drainTimeout, and waits for every goroutine.
func (s *socket) close() {
	if s.listener == nil {
		return
	}
	_ = s.listener.Close()
	s.stop()
	s.serving.Wait()
}
