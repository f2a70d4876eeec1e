// Package wire is the Jupyter messaging protocol on ZeroMQ. It knows no SQL.
//
// A kernel calls [Listen]; a front end calls [Dial], and can talk to any kernel. Every
// message is signed, and none with a wrong signature is delivered.
//
// zmq4 speaks ZMTP on each connection, but its stock sockets share one accept loop, one
// queue and one lock among all peers, and trust every length they read. Here each peer has
// its own goroutines, a deadline for its handshake, a limit on what it may send and a
// bounded queue, so a silent, stalled or garbled peer affects only itself.
package wire

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"
)

// Version is the version of the protocol that this package speaks.
const Version = "5.5"

// Channel names one of the sockets between a kernel and its clients.
type Channel string

// The channels that carry messages.
const (
	Shell   Channel = "shell"   // Requests, served in order.
	Control Channel = "control" // Requests that do not wait for a running cell.
	Stdin   Channel = "stdin"   // The kernel's questions to the user.
	IOPub   Channel = "iopub"   // Status and output, to every client.
)

// Header identifies a message. The zero Header is the parent of a message that has none.
type Header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
	Subshell string `json:"subshell_id,omitempty"`
}

// MarshalJSON writes the zero Header as an empty object, as the protocol asks.
func (h Header) MarshalJSON() ([]byte, error) {
	if h == (Header{}) {
		return []byte("{}"), nil
	}
	type fields Header
	return json.Marshal(fields(h))
}

// Message is one message of the protocol. As JSON it has the form used on a kernel's
// WebSocket, less the buffers.
type Message struct {
	Channel  Channel         `json:"channel"`
	Header   Header          `json:"header"`
	Parent   Header          `json:"parent_header"`
	Metadata json.RawMessage `json:"metadata"`
	Content  json.RawMessage `json:"content"`
	Buffers  [][]byte        `json:"-"`

	from  *peer    // The connection that it arrived on.
	route [][]byte // The frames before the delimiter, which a reply repeats.
}

// NewMessage returns a message with a fresh header. Nil content is an empty object.
func NewMessage(channel Channel, session, msgType string, content any) (Message, error) {
	if content == nil {
		content = struct{}{}
	}
	body, err := marshal(content)
	if err != nil {
		return Message{}, fmt.Errorf("encode %s: %w", msgType, err)
	}
	header := Header{
		ID: uuid.NewString(), Type: msgType, Session: session, Username: "lakebook",
		Date: Timestamp(time.Now()), Version: Version,
	}
	return Message{Channel: channel, Header: header, Metadata: json.RawMessage("{}"), Content: body}, nil
}

// Decode unmarshals the message's content into v. Fields that it lacks keep their values.
func (m Message) Decode(v any) error {
	if err := json.Unmarshal(m.Content, v); err != nil {
		return fmt.Errorf("malformed %s: %w", m.Header.Type, err)
	}
	return nil
}

// Timestamp formats t in the one form that every Jupyter tool reads: UTC, with exactly six
// digits of fraction.
func Timestamp(t time.Time) string {
	return t.UTC().Format("2006-01-02T15:04:05.000000Z")
}
