package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/vector"
)

// chunkReader holds a leaf's place in its column chunk: the dictionary and the current page.
type chunkReader struct {
	pages
	leaf *field
	left int // Entries left in the page, NULLs included.

	repetitions, definitions hybrid
	coded                    bool // The page's values are in codes, and not in values.
	codes                    hybrid
	values                   values
	page                     []byte

	dictionary       *vector.Vector // Nil until one is read.
	entries          uint32         // How many of its rows the file's codes may name.
	dictionaryValues values
	dictionaryPage   []byte
}

func (r *chunkReader) open(leaf *field, c chunk, fileSize int64) error {
	r.leaf, r.left, r.dictionary, r.entries = leaf, 0, nil, 0
	r.values.valueType, r.values.memory = &leaf.valueType, &r.memory
	r.dictionaryValues.valueType = &leaf.valueType
	if leaf.physical == booleanType { // Booleans are stored much as codes are.
		r.dictionary, r.entries = &vector.Vector{Ints: []int64{0, 1}}, 2
	}
	return r.pages.open(c, fileSize)
}

// nextHeader returns the header of the next data page that has any entries.
func (r *chunkReader) nextHeader() (pageHeader, error) {
	for {
		h, err := r.header()
		if err != nil || (h.kind == dataPage || h.kind == dataPageV2) && h.values > 0 {
			return h, err
		}
		if err := r.otherPage(&h); err != nil {
			return h, err
		}
	}
}

// otherPage reads a dictionary page, and passes any other.
func (r *chunkReader) otherPage(h *pageHeader) error {
	if h.kind != dictionaryPage {
		r.skip(h)
		return nil
	}
	if r.dictionary != nil || h.encoding != plain && h.encoding != plainDictionary {
		return errDamagedPage
	}
	_, data, err := r.body(h, &r.dictionaryPage, h.uncompressed)
	if err != nil {
		return err
	}
	if h.values > len(data)/max(r.leaf.width, 4*(1-min(r.leaf.width, 1))) {
		return errShortPage
	}
	if len(data) > 0 && (len(r.dictionaryPage) == 0 || &data[0] != &r.dictionaryPage[0]) {
		// It lies in the window, which moves on.
		if err := grow(&r.memory, &r.dictionaryPage, len(data)); err != nil {
			return err
		}
		data = r.dictionaryPage[:copy(r.dictionaryPage, data)]
	}
	if err := r.dictionaryValues.reset(plain, data); err != nil {
		return err
	}
	entries, err := r.dictionaryValues.read(h.values)
	if err != nil {
		return err
	}
	r.dictionary, r.entries = new(vector.Vector), uint32(h.values)
	*r.dictionary = *entries
	return nil
}

// load makes the page whose header was just read the current one.
func (r *chunkReader) load(h *pageHeader) error {
	// Plain values are read in order, so their page is expanded as the reading goes on.
	wanted := h.uncompressed
	if h.encoding == plain && r.leaf.physical != booleanType {
		wanted = r.mostLevelBytes(h.values)
	}
	levels, page, err := r.body(h, &r.page, wanted)
	if err != nil {
		return err
	}
	data, err := r.startLevels(h, levels, page)
	if err != nil && r.isPartial { // They are longer than any sensible writer would make them.
		if page, err = expand(&r.expansion, h.uncompressed); err == nil {
			data, err = r.startLevels(h, levels, page)
		}
	}
	if err != nil {
		return err
	}
	r.left = h.values
	if err = r.startValues(h.encoding, data); r.isPartial && h.encoding == plain {
		r.values.rest = pageRest{&r.expansion, len(page) - len(data), h.uncompressed / h.values}
	}
	return err
}

// mostLevelBytes allows for each level packed, and for a header after every eight.
func (r *chunkReader) mostLevelBytes(entries int) int {
	return 16 + entries*int(2+widthOf(r.leaf.repetitionLevel)+widthOf(r.leaf.definitionLevel))/8
}

// startLevels returns the page's values.
func (r *chunkReader) startLevels(h *pageHeader, levels, data []byte) (_ []byte, err error) {
	if h.kind == dataPageV2 {
		r.repetitions = hybrid{data: levels[:h.repetitionBytes], width: widthOf(r.leaf.repetitionLevel)}
		r.definitions = hybrid{data: levels[h.repetitionBytes:], width: widthOf(r.leaf.definitionLevel)}
		return data, nil
	}
	if r.repetitions, data, err = cutLevels(data, h.repetitionEncoding, r.leaf.repetitionLevel, h.values); err == nil {
		r.definitions, data, err = cutLevels(data, h.definitionEncoding, r.leaf.definitionLevel, h.values)
	}
	return data, err
}

func (r *chunkReader) startValues(encoding int, data []byte) (err error) {
	isBoolean := r.leaf.physical == booleanType
	switch r.coded = true; {
	case isBoolean && encoding == plain:
		r.codes = hybrid{width: 1, left: 8 * len(data), packed: data}
	case isBoolean && encoding == rle && len(data) > 0:
		r.codes, _, err = cutLevels(data, rle, 1, 0)
	case len(data) == 0 && (isBoolean || encoding == plainDictionary || encoding == rleDictionary):
		r.codes = hybrid{} // Every row is NULL.
	case isBoolean:
		err = fmt.Errorf("a page of booleans has encoding %d", encoding)
	case encoding == plainDictionary || encoding == rleDictionary:
		if data[0] > 32 {
			return errBadCode
		}
		r.codes = hybrid{data: data[1:], width: uint(data[0])}
	default:
		r.coded, err = false, r.values.reset(encoding, data)
	}
	if r.coded && r.dictionary == nil {
		r.dictionary = vector.New(r.leaf.kind())
	}
	return err
}

var errBadCode = errors.New("a page refers to a value that its dictionary lacks")

// readCodes fills codes from the current page.
func (r *chunkReader) readCodes(codes []uint32) error {
	largest, err := r.codes.read(codes)
	if err == nil && len(codes) > 0 && largest >= r.entries {
		return errBadCode
	}
	return err
}

func widthOf(level uint32) uint { return uint(bits.Len32(level)) }

// cutLevels takes count levels, none above top, from the front of a version 1 page.
func cutLevels(data []byte, encoding int, top uint32, count int) (levels hybrid, rest []byte, err error) {
	width := widthOf(top)
	switch {
	case top == 0:
		return hybrid{}, data, nil
	case encoding == rle && len(data) >= 4:
		if size := int(binary.LittleEndian.Uint32(data)); size <= len(data)-4 {
			return hybrid{data: data[4 : 4+size], width: width}, data[4+size:], nil
		}
	case encoding == bitPacked:
		if size := (count*int(width) + 7) / 8; size <= len(data) {
			return hybrid{width: width, left: count, packed: lowestBitFirst(data[:size], count, int(width))}, data[size:], nil
		}
	}
	return hybrid{}, nil, errors.New("a page's levels are damaged")
}

// lowestBitFirst repacks the deprecated BIT_PACKED encoding, which puts the highest bit first.
func lowestBitFirst(data []byte, count, width int) []byte {
	repacked := make([]byte, len(data))
	for from := range count * width {
		to := from - from%width + width - 1 - from%width
		repacked[to/8] |= data[from/8] >> (7 - from%8) & 1 << (to % 8)
	}
	return repacked
}
