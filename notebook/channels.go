package notebook

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/gorilla/websocket"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/kernels"
)

const (
	maxMessageBytes = 32 << 20
	pingInterval    = 30 * time.Second
	// A browser that takes nothing for this long is disconnected. Its messages are kept.
	writeTimeout = 30 * time.Second
)

// upgrade returns nil when it has refused the request itself.
func upgrade(w http.ResponseWriter, r *http.Request) *websocket.Conn {
	upgrader := websocket.Upgrader{
		Subprotocols: []string{protocolV1},
		CheckOrigin:  func(*http.Request) bool { return true }, // The guard has checked it.
	}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil
	}
	socket.SetReadLimit(maxMessageBytes)
	return socket
}

// serveChannels carries a kernel's four channels over one WebSocket.
func (s *Server) serveChannels(w http.ResponseWriter, r *http.Request, k *kernels.Kernel) error {
	// Attached first, a client misses nothing that happens once its socket is open.
	attachment := k.Attach(cmp.Or(r.URL.Query().Get("session_id"), uuid.NewString()))
	socket := upgrade(w, r)
	if socket == nil {
		attachment.Detach()
		return nil
	}
	var form framing = jsonFraming{}
	if socket.Subprotocol() == protocolV1 {
		form = v1Framing{}
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		// However sending ends, closing the socket ends the reading too.
		_ = attachment.Forward(func(m wire.Message) error { return send(socket, form, m) })
		_ = socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(time.Second))
		_ = socket.Close()
	}()
	go keepAlive(socket, sent)
	s.receive(socket, form, attachment)
	attachment.Detach()
	<-sent
	return nil
}

func send(socket *websocket.Conn, form framing, m wire.Message) error {
	kind, frame, err := form.encode(m)
	if err != nil {
		return nil // Content that is not JSON can never be sent, and must not block what follows.
	}
	return errors.Join(socket.SetWriteDeadline(time.Now().Add(writeTimeout)), socket.WriteMessage(kind, frame))
}

func (s *Server) receive(socket *websocket.Conn, form framing, attachment *kernels.Attachment) {
	for {
		kind, frame, err := socket.ReadMessage()
		if err != nil {
			return
		}
		m, err := form.decode(kind, frame)
		if err != nil {
			reason := websocket.FormatCloseMessage(websocket.CloseInvalidFramePayloadData, errMalformed.Error())
			_ = socket.WriteControl(websocket.CloseMessage, reason, time.Now().Add(time.Second))
			return
		}
		m.Channel = cmp.Or(m.Channel, wire.Shell)
		// A kernel that is dead has been announced as such.
		if err := attachment.Send(m); err != nil && !errors.Is(err, kernels.ErrDead) {
			s.log.Warn("message not passed to the kernel", "error", err)
		}
	}
}

// keepAlive stops proxies from closing a socket that is quiet during a long query.
func keepAlive(socket *websocket.Conn, done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-time.After(pingInterval):
			_ = socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout))
		}
	}
}

// getEvents accepts JupyterLab's event socket and stays silent; refused, it would retry for ever.
func (s *Server) getEvents(w http.ResponseWriter, r *http.Request) error {
	if socket := upgrade(w, r); socket != nil {
		for err := error(nil); err == nil; {
			_, _, err = socket.NextReader()
		}
		_ = socket.Close()
	}
	return nil
}
