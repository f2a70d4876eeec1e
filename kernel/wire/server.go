package wire

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/google/uuid"
)

const (
	// MaxRequestBytes is the largest message that a kernel accepts.
	MaxRequestBytes = 64 << 20

	maxSignalBytes = 4 << 10 // A subscription or a heartbeat.
	maxWaiting     = 4096    // Requests read ahead; more wait in their senders' connections.
)

// ErrClientGone means that the client that made a request is not connected to be answered.
var ErrClientGone = errors.New("the client is not connected")

// Server is the kernel's end of the five sockets. It answers heartbeats and welcomes
// subscribers by itself. Its methods may be called from any goroutine, and none waits for
// a client to read.
type Server struct {
	signer  signer
	session string
	closed  chan struct{}
	sockets map[Channel]*socket
	inboxes map[Channel]chan Message
}

const heartbeat Channel = "hb"

// Listen opens the sockets that c names.
func Listen(c Connection) (*Server, error) {
	s := &Server{
		signer: signer{[]byte(c.Key)}, session: uuid.NewString(), closed: make(chan struct{}),
		inboxes: map[Channel]chan Message{
			Shell: make(chan Message, maxWaiting), Control: make(chan Message), Stdin: make(chan Message, 1),
		},
	}
	s.sockets = map[Channel]*socket{
		IOPub:     {kind: zmq4.XPub, limit: maxSignalBytes, handle: s.welcome},
		heartbeat: {kind: zmq4.Rep, limit: maxSignalBytes, handle: (*peer).send},
	}
	for channel := range s.inboxes {
		s.sockets[channel] = &socket{kind: zmq4.Router, limit: MaxRequestBytes, handle: s.deliverTo(channel)}
	}
	ports := c.messagePorts()
	ports[heartbeat] = c.HeartbeatPort
	for channel, port := range ports {
		if err := s.sockets[channel].listen(c.address(port)); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

func (s *Server) deliverTo(channel Channel) func(*peer, [][]byte) error {
	return func(from *peer, frames [][]byte) error {
		m, err := s.signer.decode(channel, frames)
		if err != nil {
			return err
		}
		m.from = from
		select {
		case s.inboxes[channel] <- m:
			return nil
		case <-s.closed:
			return net.ErrClosed
		}
	}
}

// welcome tells a new subscriber that it will miss nothing from now on.
func (s *Server) welcome(from *peer, frames [][]byte) error {
	const subscribe = 1
	if len(frames[0]) == 0 || frames[0][0] != subscribe {
		return nil
	}
	topic := frames[0][1:]
	reply, err := s.frames(Header{}, [][]byte{topic}, "iopub_welcome", Object{"subscription": string(topic)})
	if err != nil {
		return err
	}
	return from.send(reply)
}

// Requests returns the verified messages that arrive on Shell or Control, in order.
func (s *Server) Requests(channel Channel) <-chan Message { return s.inboxes[channel] }

// Reply answers a request on the connection that carried it or, if the client has
// reconnected since, on its new one.
func (s *Server) Reply(request Message, msgType string, content any) error {
	frames, err := s.frames(request.Header, request.route, msgType, content)
	if err != nil || request.from.send(frames) == nil {
		return err
	}
	return s.sockets[request.Channel].sendTo(request.from.identity, frames)
}

// Publish sends a message to every subscriber. SUB sockets filter by topic themselves.
func (s *Server) Publish(parent Header, msgType string, content any) error {
	frames, err := s.frames(parent, [][]byte{[]byte(msgType)}, msgType, content)
	if err != nil {
		return err
	}
	for _, subscriber := range s.sockets[IOPub].connected() {
		_ = subscriber.send(frames) // One that lags is disconnected, which is its own concern.
	}
	return nil
}

// Ask puts a question to the user who made request, and waits for the answer.
func (s *Server) Ask(ctx context.Context, request Message, question InputRequest) (string, error) {
	answers := s.inboxes[Stdin]
	for len(answers) > 0 { // Late answers to questions that were interrupted.
		<-answers
	}
	frames, err := s.frames(request.Header, request.route, "input_request", question)
	if err == nil {
		err = s.sendToStdin(ctx, request.from.identity, frames)
	}
	if err != nil {
		return "", err
	}
	select {
	case answer := <-answers:
		var reply InputReply
		err := answer.Decode(&reply)
		return reply.Value, err
	case <-request.from.done:
		return "", ErrClientGone
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// sendToStdin is patient, since a client connects its sockets one by one, and its first request
// can come before the last of them.
func (s *Server) sendToStdin(ctx context.Context, identity string, frames [][]byte) error {
	const patience, pause = 2 * time.Second, 5 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		err := s.sockets[Stdin].sendTo(identity, frames)
		if !errors.Is(err, ErrClientGone) || time.Now().After(deadline) {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

func (s *Server) frames(parent Header, route [][]byte, msgType string, content any) ([][]byte, error) {
	m, err := NewMessage("", s.session, msgType, content)
	if err != nil {
		return nil, err
	}
	m.Parent, m.route = parent, route
	return s.signer.encode(m)
}

// Close gives clients a second to take what is queued for them, and closes the sockets.
func (s *Server) Close() {
	close(s.closed)
	var closing sync.WaitGroup
	for _, socket := range s.sockets {
		closing.Go(socket.close)
	}
	closing.Wait()
}
