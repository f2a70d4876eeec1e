package wire

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/google/uuid"
)

const (
	maxOutputBytes = 1 << 30
	firstRedial    = time.Millisecond
	longestRedial  = 50 * time.Millisecond
	probeInterval  = 100 * time.Millisecond
)

// Client is a front end's connection to one kernel process. Its methods may be called from
// any goroutine. It does not reconnect: after a restart, dial again.
type Client struct {
	signer   signer
	session  string
	probes   string // The session of Dial's own requests, whose answers are not passed on.
	peers    map[Channel]*peer
	messages chan Message
	reading  sync.WaitGroup

	ctx  context.Context // Ends with the connection, and holds the cause.
	lose context.CancelCauseFunc

	subscribed, closed         chan struct{}
	markSubscribed, markClosed func()
}

// Dial connects to a kernel, trying until it listens or ctx ends. When it returns, IOPub is
// known to be flowing, so no output of a later request can be missed.
func Dial(ctx context.Context, conn Connection) (*Client, error) {
	c := &Client{
		signer: signer{[]byte(conn.Key)}, session: uuid.NewString(), probes: uuid.NewString(),
		peers: map[Channel]*peer{}, messages: make(chan Message, 64),
		subscribed: make(chan struct{}), closed: make(chan struct{}),
	}
	c.ctx, c.lose = context.WithCancelCause(context.Background())
	c.markSubscribed = sync.OnceFunc(func() { close(c.subscribed) })
	c.markClosed = sync.OnceFunc(func() { close(c.closed) })
	if err := c.connect(ctx, conn); err != nil {
		c.Close()
		return nil, fmt.Errorf("connect to the kernel: %w", err)
	}
	return c, nil
}

func (c *Client) connect(ctx context.Context, conn Connection) error {
	for channel, port := range conn.messagePorts() {
		kind := zmq4.Dealer
		if channel == IOPub {
			kind = zmq4.Sub
		}
		network, address := conn.address(port)
		stream, err := dialPatiently(ctx, network, address)
		if err != nil {
			return err
		}
		keep := context.AfterFunc(ctx, func() { _ = stream.Close() })
		p, err := openPeer(stream, kind, c.session, maxOutputBytes)
		keep()
		if err != nil {
			return errors.Join(context.Cause(ctx), err)
		}
		c.peers[channel] = p
	}
	for channel, p := range c.peers {
		c.reading.Go(func() { c.read(channel, p) })
	}
	go func() {
		c.reading.Wait()
		close(c.messages)
	}()
	return c.subscribe(ctx)
}

func dialPatiently(ctx context.Context, network, address string) (net.Conn, error) {
	var dialer net.Dialer
	for pause := firstRedial; ; pause = min(pause+pause/8, longestRedial) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err == nil {
			return conn, nil
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// subscribe waits for life on IOPub. A kernel older than protocol 5.5 sends no welcome, so
// it is prodded with requests until their status messages get through.
func (c *Client) subscribe(ctx context.Context) error {
	if err := c.peers[IOPub].send([][]byte{{1}}); err != nil {
		return err
	}
	for {
		select {
		case <-c.subscribed:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-c.ctx.Done():
			return c.Err()
		case <-time.After(probeInterval):
		}
		probe, err := NewMessage(Shell, c.probes, "kernel_info_request", nil)
		if err == nil {
			err = c.Send(probe)
		}
		if err != nil {
			return err
		}
	}
}

func (c *Client) read(channel Channel, p *peer) {
	// When one channel is lost the others are read a little longer, for a kernel's last words.
	defer func() {
		for _, other := range c.peers {
			_ = other.conn.SetReadDeadline(time.Now().Add(drainTimeout))
		}
	}()
	for {
		frames, err := p.receive()
		var m Message
		if err == nil {
			m, err = c.signer.decode(channel, frames)
		}
		if err != nil {
			c.lose(fmt.Errorf("lost the kernel's %s channel: %w", channel, err))
			return
		}
		if channel == IOPub {
			c.markSubscribed()
		}
		if m.Parent.Session == c.probes || m.Header.Type == "iopub_welcome" {
			continue
		}
		m.route = nil
		select {
		case c.messages <- m:
		case <-c.closed:
			return
		}
	}
}

// Messages returns everything that the kernel sends, on all channels. Each channel's order
// is kept, but a reply may overtake output: a request is over once its status is idle. It
// is closed when the connection is lost or closed, and must be drained promptly.
func (c *Client) Messages() <-chan Message { return c.messages }

// Err says why the connection ended, or is nil while it lasts.
func (c *Client) Err() error { return context.Cause(c.ctx) }

// Send signs m and queues it on its channel, header untouched. It does not block.
func (c *Client) Send(m Message) error {
	p := c.peers[m.Channel]
	if p == nil || m.Channel == IOPub {
		return fmt.Errorf("cannot send on channel %q", m.Channel)
	}
	frames, err := c.signer.encode(m)
	if err != nil {
		return err
	}
	return p.send(frames)
}

// Request sends a new message, and returns the ID that its answers will have as parent.
func (c *Client) Request(channel Channel, msgType string, content any) (string, error) {
	m, err := NewMessage(channel, c.session, msgType, content)
	if err != nil {
		return "", err
	}
	return m.Header.ID, c.Send(m)
}

// Close writes what is queued and disconnects. The kernel lives on.
func (c *Client) Close() {
	c.lose(net.ErrClosed)
	c.markClosed()
	for _, p := range c.peers {
		p.close()
	}
	c.reading.Wait()
}
