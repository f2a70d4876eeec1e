package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
)

// ZMTP 3.0 is a greeting and then frames: a byte of flags, a length of 1 or 8 bytes, a body.
const (
	greetingBytes = 64
	flagMore      = 1
	flagLong      = 2
	flagCommand   = 4

	maxHandshakeBytes = 4 << 10
	maxFrames         = 1024
)

var errTooLarge = errors.New("a message is over the size limit")

// guardedConn follows the framing of what it reads, and fails before zmq4 sees a length
// that it would allocate blindly. It also gathers a message's many small writes into one.
type guardedConn struct {
	net.Conn
	in  *bufio.Reader
	out *bufio.Writer // Nil during the handshake, when each write must go out at once.

	limit   uint64 // Bytes allowed in one message.
	checked uint64 // Bytes that may be read before the next frame header.
	bytes   uint64 // The size of the current message so far.
	frames  int
}

func newGuardedConn(conn net.Conn) *guardedConn {
	return &guardedConn{Conn: conn, in: bufio.NewReader(conn), limit: maxHandshakeBytes, checked: greetingBytes}
}

// endHandshake admits messages of up to limit bytes.
func (g *guardedConn) endHandshake(limit uint64) {
	g.limit, g.out = limit, bufio.NewWriter(g.Conn)
}

func (g *guardedConn) Read(p []byte) (int, error) {
	for g.checked == 0 {
		if err := g.checkFrame(); err != nil {
			return 0, err
		}
	}
	n, err := g.in.Read(p[:min(uint64(len(p)), g.checked)])
	g.checked -= uint64(n)
	return n, err
}

func (g *guardedConn) checkFrame() error {
	header, err := g.in.Peek(2)
	if err != nil {
		return err
	}
	flags, size := header[0], uint64(header[1])
	if flags&flagLong != 0 {
		if header, err = g.in.Peek(9); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	if size > g.limit-g.bytes || g.frames == maxFrames {
		return errTooLarge
	}
	if flags&flagCommand != 0 && g.out != nil {
		// ZMTP 3.0 has no commands after the handshake, and zmq4 would answer one from
		// the reading goroutine, in the middle of another's write.
		_, err := g.in.Discard(len(header) + int(size))
		return err
	}
	g.checked = uint64(len(header)) + size
	g.bytes, g.frames = g.bytes+size, g.frames+1
	if flags&flagMore == 0 {
		g.bytes, g.frames = 0, 0
	}
	return nil
}

func (g *guardedConn) Write(p []byte) (int, error) {
	if g.out == nil {
		return g.Conn.Write(p)
	}
	return g.out.Write(p)
}
