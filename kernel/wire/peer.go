package wire

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	handshakeTimeout = 10 * time.Second
	drainTimeout     = time.Second
	maxQueuedBytes   = 64 << 20
	frameOverhead    = 32 // Counted for each queued frame, so that empty ones are not free.
)

var errLagging = errors.New("the peer has stopped reading")

// peer is one ZMTP connection. Sending never blocks: messages wait in a bounded queue, and
// a peer that lets it fill is disconnected. One goroutine may receive.
type peer struct {
	conn     *guardedConn
	zmtp     *zmq4.Conn
	identity string
	wake     chan struct{} // Tells the writer to look at the queue.
	done     chan struct{} // Closed when the writer has ended and the connection is closed.

	mu      sync.Mutex
	queue   [][][]byte
	queued  int
	closing bool
}

// openPeer shakes hands over conn, which it owns from then on, even if it fails.
func openPeer(conn net.Conn, kind zmq4.SocketType, identity string, limit uint64) (*peer, error) {
	guarded := newGuardedConn(conn)
	zmtp, err := handshake(guarded, kind, identity)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	guarded.endHandshake(limit)
	p := &peer{
		conn: guarded, zmtp: zmtp, identity: zmtp.Peer.Meta["Identity"],
		wake: make(chan struct{}, 1), done: make(chan struct{}),
	}
	go p.write()
	return p, nil
}

func handshake(conn net.Conn, kind zmq4.SocketType, identity string) (zmtp *zmq4.Conn, err error) {
	defer func() {
		if r := recover(); r != nil { // zmq4 panics on truncated metadata and unknown socket types.
			err = fmt.Errorf("malformed handshake: %v", r)
		}
	}()
	if err := conn.SetDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return nil, err
	}
	if zmtp, err = zmq4.Open(conn, null.Security(), kind, zmq4.SocketIdentity(identity), false, nil); err != nil {
		return nil, err
	}
	return zmtp, conn.SetDeadline(time.Time{})
}

func (p *peer) receive() ([][]byte, error) {
	msg, err := p.zmtp.RecvMsg()
	return msg.Frames, err
}

// send queues a message, whose frames must not change afterwards.
func (p *peer) send(frames [][]byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closing {
		return net.ErrClosed
	}
	defer p.signal()
	if p.queued > maxQueuedBytes {
		p.closing, p.queue = true, nil
		return errors.Join(errLagging, p.conn.Close())
	}
	p.queue = append(p.queue, frames)
	for _, frame := range frames {
		p.queued += len(frame) + frameOverhead
	}
	return nil
}

// close ends the connection once the queue is written, or drainTimeout has passed.
func (p *peer) close() {
	p.mu.Lock()
	p.closing = true
	p.mu.Unlock()
	_ = p.conn.SetWriteDeadline(time.Now().Add(drainTimeout)) // Fails only if it is closed already.
	p.signal()
	<-p.done
}

func (p *peer) signal() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *peer) write() {
	defer close(p.done)
	for range p.wake {
		p.mu.Lock()
		batch, closing := p.queue, p.closing
		p.queue, p.queued = nil, 0
		p.mu.Unlock()
		if err := p.writeBatch(batch); err != nil || closing {
			break
		}
	}
	p.mu.Lock()
	p.closing, p.queue = true, nil
	p.mu.Unlock()
	_ = p.conn.Close() // The receiver learns of it from its next read.
}

func (p *peer) writeBatch(batch [][][]byte) error {
	for _, frames := range batch {
		if err := p.zmtp.SendMsg(zmq4.NewMsgFrom(frames...)); err != nil {
			return err
		}
	}
	return p.conn.out.Flush()
}
