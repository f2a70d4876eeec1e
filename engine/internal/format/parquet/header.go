package parquet

// The kinds of page.
const (
	dataPage       = 0
	dictionaryPage = 2
	dataPageV2     = 3
)

// The encodings of values and levels.
const (
	plain                = 0
	plainDictionary      = 2
	rle                  = 3
	bitPacked            = 4
	deltaBinaryPacked    = 5
	deltaLengthByteArray = 6
	deltaByteArray       = 7
	rleDictionary        = 8
	byteStreamSplit      = 9
)

// pageHeader precedes each page.
type pageHeader struct {
	kind                     int
	size                     int // Of the header itself.
	compressed, uncompressed int
	checksum                 uint32
	hasChecksum              bool
	values                   int // NULLs included.
	encoding                 int

	definitionEncoding, repetitionEncoding int  // Version 1.
	definitionBytes, repetitionBytes       int  // Version 2.
	stored                                 bool // Version 2: the values are not compressed.
}

// parsePageHeader fails if data does not start with a whole, sound header.
func parsePageHeader(data []byte) (h pageHeader, ok bool) {
	t := structAt(data)
	for id := range t.fields() {
		switch id {
		case 1:
			h.kind = t.int()
		case 2:
			h.uncompressed = t.int()
		case 3:
			h.compressed = t.int()
		case 4:
			h.checksum, h.hasChecksum = uint32(t.int()), true
		case 5, 7:
			h.parseV1(&t, id == 5)
		case 8:
			h.parseV2(&t)
		}
	}
	h.size = t.at
	return h, !t.bad && min(h.compressed, h.uncompressed, h.values, h.definitionBytes, h.repetitionBytes) >= 0 &&
		h.definitionBytes+h.repetitionBytes <= min(h.compressed, h.uncompressed)
}

func (h *pageHeader) parseV1(t *thrift, hasLevels bool) {
	for id := range t.fields() {
		switch {
		case id == 1:
			h.values = t.int()
		case id == 2:
			h.encoding = t.int()
		case id == 3 && hasLevels:
			h.definitionEncoding = t.int()
		case id == 4 && hasLevels:
			h.repetitionEncoding = t.int()
		}
	}
}

func (h *pageHeader) parseV2(t *thrift) {
	for id := range t.fields() {
		switch id {
		case 1:
			h.values = t.int()
		case 4:
			h.encoding = t.int()
		case 5:
			h.definitionBytes = t.int()
		case 6:
			h.repetitionBytes = t.int()
		case 7:
			h.stored = !t.bool()
		}
	}
}
