package orc

import (
	"errors"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

var errBadMetadata = errors.New("its ORC metadata is malformed")

// message is a decoded protocol buffer: its fields, in order.
type message []messageField

type messageField struct {
	number  protowire.Number
	integer uint64
	bytes   []byte
}

// parse decodes a message. A fault is noted in s, and ends the message there.
func (s *shared) parse(data []byte) (m message) {
	for len(data) > 0 {
		number, kind, n := protowire.ConsumeTag(data)
		field := messageField{number: number}
		if n > 0 {
			switch data = data[n:]; kind {
			case protowire.VarintType:
				field.integer, n = protowire.ConsumeVarint(data)
			case protowire.Fixed64Type:
				field.integer, n = protowire.ConsumeFixed64(data)
			case protowire.BytesType:
				field.bytes, n = protowire.ConsumeBytes(data)
			default:
				n = protowire.ConsumeFieldValue(number, kind, data)
			}
		}
		if n < 0 {
			s.fail(errBadMetadata)
			break
		}
		data, m = data[n:], append(m, field)
	}
	return m
}

func (m message) field(number protowire.Number) (messageField, bool) {
	for _, field := range m {
		if field.number == number {
			return field, true
		}
	}
	return messageField{}, false
}

// count returns an unsigned field, capped so that sums of several cannot overflow.
func (m message) count(number protowire.Number) int64 {
	field, _ := m.field(number)
	return int64(min(field.integer, math.MaxInt64/8))
}

func (m message) all(number protowire.Number) (values [][]byte) {
	for _, field := range m {
		if field.number == number {
			values = append(values, field.bytes)
		}
	}
	return values
}

func (m message) bytes(number protowire.Number) []byte {
	field, _ := m.field(number)
	return field.bytes
}

// integers returns a repeated field, packed or not.
func (m message) integers(number protowire.Number) (values []uint64) {
	for _, field := range m {
		if field.number != number {
			continue
		}
		if field.bytes == nil {
			values = append(values, field.integer)
		}
		for packed := field.bytes; len(packed) > 0; {
			value, n := protowire.ConsumeVarint(packed)
			if n < 0 {
				break
			}
			values, packed = append(values, value), packed[n:]
		}
	}
	return values
}
