package notebook

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	"github.com/gorilla/websocket"

	"github.com/lakebook/lakebook/kernel/wire"
)

const protocolV1 = "v1.kernel.websocket.jupyter.org"

var errMalformed = errors.New("not a kernel message")

// A framing is one of the two ways to put a kernel message in a WebSocket frame.
type framing interface {
	encode(m wire.Message) (kind int, frame []byte, err error)
	decode(kind int, frame []byte) (wire.Message, error)
}

// v1Framing is binary, with 64-bit little-endian words:
//
//	count | count offsets, the last being the end | channel, header, parent, metadata, content, buffers...
type v1Framing struct{}

const v1FixedParts = 5

func (v1Framing) encode(m wire.Message) (int, []byte, error) {
	header, headerErr := json.Marshal(m.Header)
	parent, parentErr := json.Marshal(m.Parent)
	parts := append([][]byte{[]byte(m.Channel), header, parent, m.Metadata, m.Content}, m.Buffers...)
	return websocket.BinaryMessage, v1Layout().join(append(parts, nil)), errors.Join(headerErr, parentErr)
}

func (v1Framing) decode(_ int, frame []byte) (m wire.Message, err error) {
	parts := v1Layout().split(frame)
	if len(parts) <= v1FixedParts || !json.Valid(parts[3]) || !json.Valid(parts[4]) {
		return m, errMalformed
	}
	m = wire.Message{Channel: wire.Channel(parts[0]), Metadata: parts[3], Content: parts[4], Buffers: parts[v1FixedParts : len(parts)-1]}
	return m, errors.Join(json.Unmarshal(parts[1], &m.Header), json.Unmarshal(parts[2], &m.Parent))
}

// jsonFraming is one JSON object in a text frame or, when there are buffers, 32-bit big-endian words:
//
//	count | count offsets | the JSON object, buffers...
type jsonFraming struct{}

func (jsonFraming) encode(m wire.Message) (int, []byte, error) {
	// Older clients, and Jupyter's gateway, read the ID and type from the top level.
	text, err := json.Marshal(struct {
		wire.Message
		ID      string      `json:"msg_id"`
		Type    string      `json:"msg_type"`
		Buffers [0]struct{} `json:"buffers"`
	}{Message: m, ID: m.Header.ID, Type: m.Header.Type})
	if len(m.Buffers) == 0 {
		return websocket.TextMessage, text, err
	}
	return websocket.BinaryMessage, jsonLayout().join(append([][]byte{text}, m.Buffers...)), err
}

func (jsonFraming) decode(kind int, frame []byte) (wire.Message, error) {
	m := wire.Message{Metadata: json.RawMessage("{}"), Content: json.RawMessage("{}")}
	if kind == websocket.BinaryMessage {
		parts := jsonLayout().split(frame)
		if len(parts) == 0 {
			return m, errMalformed
		}
		frame, m.Buffers = parts[0], parts[1:]
	}
	return m, json.Unmarshal(frame, &m)
}

// A layout is a count, then where each part starts, then the parts.
type layout struct {
	width  int
	read   func([]byte) uint64
	append func([]byte, uint64) []byte
}

func v1Layout() layout {
	return layout{8, binary.LittleEndian.Uint64, binary.LittleEndian.AppendUint64}
}

func jsonLayout() layout {
	return layout{
		4,
		func(b []byte) uint64 { return uint64(binary.BigEndian.Uint32(b)) },
		func(b []byte, word uint64) []byte { return binary.BigEndian.AppendUint32(b, uint32(word)) },
	}
}

func (l layout) join(parts [][]byte) []byte {
	table, offset := l.append(nil, uint64(len(parts))), l.width*(1+len(parts))
	for _, part := range parts {
		table, offset = l.append(table, uint64(offset)), offset+len(part)
	}
	return slices.Concat(append([][]byte{table}, parts...)...)
}

// split returns nil unless every offset lies inside the frame, in order.
func (l layout) split(frame []byte) [][]byte {
	const maxParts = 1 << 12
	if len(frame) < l.width || l.read(frame) >= uint64(min(len(frame)/l.width, maxParts)) {
		return nil
	}
	parts, end := make([][]byte, l.read(frame)), uint64(len(frame))
	for i := range slices.Backward(parts) {
		start := l.read(frame[l.width*(1+i):])
		if start > end {
			return nil
		}
		parts[i], end = frame[start:end], start
	}
	return parts
}
