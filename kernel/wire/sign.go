package wire

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const (
	delimiter    = "<IDS|MSG>"
	signedFrames = 4 // Header, parent header, metadata and content.
)

// signer turns messages into frames and back. An empty key turns signing off.
//
//	route... | delimiter | signature | header | parent | metadata | content | buffers...
type signer struct{ key []byte }

func (s signer) sign(parts [][]byte) []byte {
	if len(s.key) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, s.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (s signer) encode(m Message) ([][]byte, error) {
	header, headerErr := m.Header.MarshalJSON()
	parent, parentErr := m.Parent.MarshalJSON()
	if err := errors.Join(headerErr, parentErr); err != nil {
		return nil, err
	}
	parts := [][]byte{header, parent, orEmptyObject(m.Metadata), orEmptyObject(m.Content)}
	return slices.Concat(m.route, [][]byte{[]byte(delimiter), s.sign(parts)}, parts, m.Buffers), nil
}

func (s signer) decode(channel Channel, frames [][]byte) (Message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+2+signedFrames {
		return Message{}, errors.New("not a Jupyter message")
	}
	signature, rest := frames[at+1], frames[at+2:]
	if len(s.key) > 0 && !hmac.Equal(signature, s.sign(rest[:signedFrames])) {
		return Message{}, errors.New("a message has the wrong signature")
	}
	m := Message{
		Channel: channel, Metadata: orEmptyObject(rest[2]), Content: orEmptyObject(rest[3]),
		Buffers: rest[signedFrames:], route: frames[:at],
	}
	if err := errors.Join(json.Unmarshal(rest[0], &m.Header), json.Unmarshal(rest[1], &m.Parent)); err != nil {
		return Message{}, fmt.Errorf("malformed header: %w", err)
	}
	return m, nil
}

func orEmptyObject(raw []byte) []byte {
	if len(raw) == 0 || string(raw) == "null" {
		return []byte("{}")
	}
	return raw
}
