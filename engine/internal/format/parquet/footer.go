package parquet

import (
	"errors"
	"math"
)

var errDamagedFooter = errors.New("its footer is damaged")

// footer is a file's metadata. Only the row counts are parsed when the file opens; a column
// chunk's entry is parsed when a query wants the column.
type footer struct {
	data          []byte
	encodedSchema []byte
	groups        []rowGroup
	writer        string
	ordered       bool // The writer declared how its statistics are ordered.
	encrypted     bool
}

type rowGroup struct {
	rows   int64
	chunks []uint32 // Where each leaf's entry starts in the footer.
}

// parseFooter takes data for its own. A footer that starts as like does has like's schema,
// which is then not walked again.
func parseFooter(data []byte, like *schema) (footer, error) {
	f, t := footer{data: data}, structAt(data)
	leaves := 0
	for id := range t.fields() {
		switch id {
		case 2:
			start := t.at
			if like != nil && like.starts(data[start:]) {
				t.at, leaves = start+len(like.encoded), len(like.leaves)
			} else {
				t.skip(t.wire, 0)
			}
			f.encodedSchema = data[start:t.at]
		case 4:
			for range t.elements() {
				f.groups = append(f.groups, parseRowGroup(&t, leaves))
				leaves = len(f.groups[0].chunks)
			}
		case 6:
			f.writer = string(t.bytes())
		case 7:
			f.ordered = true
		case 8:
			f.encrypted = true
		}
	}
	if t.bad || f.encodedSchema == nil {
		return footer{}, errDamagedFooter
	}
	return f, nil
}

func parseRowGroup(t *thrift, leaves int) (g rowGroup) {
	const mostRows = 1 << 40
	g.chunks = make([]uint32, 0, min(leaves, len(t.data)-t.at))
	for id := range t.fields() {
		switch id {
		case 1:
			for range t.elements() {
				g.chunks = append(g.chunks, uint32(t.at))
			}
		case 3:
			g.rows = t.int64()
		}
	}
	if g.rows < 0 || g.rows > mostRows || len(g.chunks) < leaves {
		t.fail()
	}
	return g
}

// extent is a range of a file. A length of zero means that there is none.
type extent struct{ offset, length int64 }

func (e extent) within(size int64) bool {
	return e.offset >= 0 && e.length >= 0 && e.offset <= size && e.length <= size-e.offset
}

// chunk describes one leaf column of one row group.
type chunk struct {
	extent
	codec        int
	values       int64
	uncompressed int64
	dictionary   int64  // The stored bytes of the dictionary page, if any.
	elsewhere    bool   // The pages are in another file.
	statistics   []byte // Still encoded.

	offsetIndex, columnIndex, bloom extent
}

func (f *footer) chunk(group, leaf int) (c chunk, err error) {
	t := structAt(f.data[f.groups[group].chunks[leaf]:])
	for id := range t.fields() {
		switch id {
		case 1:
			c.elsewhere = len(t.bytes()) > 0
		case 3:
			c.parseMetadata(&t)
		case 4:
			c.offsetIndex.offset = t.int64()
		case 5:
			c.offsetIndex.length = t.int64()
		case 6:
			c.columnIndex.offset = t.int64()
		case 7:
			c.columnIndex.length = t.int64()
		}
	}
	if t.bad {
		return chunk{}, errDamagedFooter
	}
	return c, nil
}

func (c *chunk) parseMetadata(t *thrift) {
	var firstData int64
	c.offset = math.MaxInt64
	for id := range t.fields() {
		switch id {
		case 4:
			c.codec = t.int()
		case 5:
			c.values = t.int64()
		case 6:
			c.uncompressed = t.int64()
		case 7:
			c.length = t.int64()
		case 9, 11: // The first data page, and the dictionary. Writers give 0 for none.
			offset := t.int64()
			if offset > 0 {
				c.offset = min(c.offset, offset)
			}
			if id == 9 {
				firstData = offset
			}
		case 12:
			c.statistics = t.data[t.at:]
		case 14:
			c.bloom.offset = t.int64()
		case 15:
			if t.wire == wireI32 { // One writer had its own use for this field before it was standard.
				c.bloom.length = t.int64()
			}
		}
	}
	if c.offset == math.MaxInt64 {
		c.extent = extent{}
	}
	c.dictionary = max(firstData-c.offset, 0)
}
