package iceberg

import (
	"bytes"
	"math"
	"strconv"

	"github.com/twmb/avro/ocf"
)

// A writer with unbounded integers can give a snapshot an id beyond a signed long, which Avro's
// zigzag formula turns into a varint of 65 bits. Other readers drop the extra bit; our Avro library
// refuses it. No id is read from Avro here, so each is cut to fit as blocks are decompressed.

// overflowMenders returns the codecs that do that, or none if every id fits.
func (m *metadata) overflowMenders() []ocf.ReaderOpt {
	var varints [][]byte
	for _, commit := range m.Snapshots {
		if id, err := strconv.ParseUint(string(commit.ID), 10, 64); err == nil && id > math.MaxInt64 {
			varint := make([]byte, 0, 10)
			for shift := 0; shift < 63; shift += 7 {
				varint = append(varint, byte((id<<1|1)>>shift)|0x80)
			}
			varints = append(varints, append(varint, byte(id>>62)))
		}
	}
	if varints == nil {
		return nil
	}
	return []ocf.ReaderOpt{ocf.WithCodec(mender{uncompressed{}, varints}), ocf.WithCodec(mender{ocf.DeflateCodec(0), varints})}
}

type mender struct {
	ocf.Codec
	varints [][]byte
}

func (m mender) DecompressBounded(block []byte, limit int64) (_ []byte, err error) {
	if compressed, ok := m.Codec.(ocf.BoundedDecompressor); ok {
		block, err = compressed.DecompressBounded(block, limit)
	}
	for _, varint := range m.varints {
		block = bytes.ReplaceAll(block, varint, append(varint[:9:9], 1))
	}
	return block, err
}

type uncompressed struct{}

func (uncompressed) Name() string                            { return "null" }
func (uncompressed) Compress(block []byte) ([]byte, error)   { return block, nil }
func (uncompressed) Decompress(block []byte) ([]byte, error) { return block, nil }
func (uncompressed) Close() error                            { return nil }
