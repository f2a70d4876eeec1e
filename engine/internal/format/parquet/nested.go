package parquet

import (
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// nestedColumn reads a list, map or struct as JSON text. Each leaf stores an entry for every
// value, NULL and empty list on its path. An entry's definition level says how much of the path
// exists, and its repetition level which list on it has a new element.
type nestedColumn struct {
	*shared
	root   *field
	leaves []*leafCursor
	row    int64
	out    vector.Vector
	held   int   // The bytes of out that are charged to memory.
	err    error // The first fault; after one, the leaves seem to have ended.
}

// leafCursor steps through a leaf's entries, which it decodes a run at a time.
type leafCursor struct {
	chunkReader
	unread                  int64 // Entries of the chunk that are not yet decoded.
	repetition, definition  []uint32
	run                     *vector.Vector
	codedRun                vector.Vector
	entry, value, runLength int
}

func (c *nestedColumn) start(f *file, split int, column *field) error {
	c.root, c.row, c.err = column, 0, nil
	for len(c.leaves) < column.endLeaf-column.firstLeaf {
		c.leaves = append(c.leaves, &leafCursor{chunkReader: chunkReader{pages: pages{shared: c.shared}}})
	}
	for i, leaf := range c.leavesOf(column) {
		metadata, err := f.chunk(split, column.firstLeaf+i)
		if err == nil {
			err = leaf.open(f.schema.leaves[column.firstLeaf+i], metadata, f.size)
		}
		if err != nil {
			return err
		}
		leaf.unread, leaf.entry, leaf.runLength = metadata.values, 0, 0
	}
	return nil
}

func (c *nestedColumn) leavesOf(f *field) []*leafCursor {
	return c.leaves[f.firstLeaf-c.root.firstLeaf : f.endLeaf-c.root.firstLeaf]
}

func (c *nestedColumn) read(from int64, n int, selection vector.Selection) (*vector.Vector, error) {
	if selection == nil {
		selection = vector.All(n)
	}
	c.out.Reset(vector.Texts)
	for _, position := range selection {
		for ; c.row < from+int64(position) && c.err == nil; c.row++ {
			c.skipRow()
		}
		start := len(c.out.Bytes)
		if c.root.repetition == optional && !c.exists(c.root) {
			c.skipEntry(c.root)
		} else {
			c.writeField(c.root)
		}
		if len(c.out.Bytes)-start > vector.MaxTextBytes {
			c.fail(format.ErrValueTooLong)
		}
		if c.err != nil {
			return nil, c.err
		}
		c.out.EndText(start)
		c.row++
	}
	return &c.out, nil
}

func (c *nestedColumn) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// ready reports whether the leaf has another entry, decoding more if need be.
func (c *nestedColumn) ready(leaf *leafCursor) bool {
	if leaf.entry == leaf.runLength && leaf.unread > 0 && c.err == nil {
		c.fail(leaf.decodeRun())
		if growth := cap(c.out.Bytes) - c.held; growth > 0 && c.err == nil {
			c.fail(c.memory.Resize(c.memory.Held() + int64(growth)))
			c.held += growth
		}
	}
	return leaf.entry < leaf.runLength && c.err == nil
}

func (l *leafCursor) decodeRun() (err error) {
	const longestRun = 1024
	if l.left == 0 {
		h, err := l.nextHeader()
		if err == nil {
			err = l.load(&h)
		}
		if err != nil {
			return err
		}
	}
	n := min(l.left, longestRun)
	l.left, l.unread, l.entry, l.value, l.runLength = l.left-n, l.unread-int64(n), 0, 0, n
	if l.repetition, err = readLevels(&l.repetitions, l.repetition, n); err != nil {
		return err
	}
	if l.definition, err = readLevels(&l.definitions, l.definition, n); err != nil {
		return err
	}
	present := 0
	for _, level := range l.definition {
		present += mem.Bit(level == l.leaf.definitionLevel)
	}
	if l.coded {
		l.run = &l.codedRun
		return l.readCodes(l.codedRun.MakeCodes(present, l.dictionary))
	}
	l.run, err = l.values.read(present)
	return err
}

func readLevels(levels *hybrid, dst []uint32, n int) ([]uint32, error) {
	if dst = mem.Resize(dst, n); levels.width == 0 {
		clear(dst)
		return dst, nil
	}
	_, err := levels.read(dst)
	return dst, err
}

// advance passes the leaf's next entry, and reports whether it had a value.
func (c *nestedColumn) advance(leaf *leafCursor) bool {
	if !c.ready(leaf) {
		c.fail(errShortPage)
		return false
	}
	present := leaf.definition[leaf.entry] == leaf.leaf.definitionLevel
	leaf.entry, leaf.value = leaf.entry+1, leaf.value+mem.Bit(present)
	return present
}

func (c *nestedColumn) skipRow() {
	for _, leaf := range c.leavesOf(c.root) {
		for c.advance(leaf); c.ready(leaf) && leaf.repetition[leaf.entry] > 0; {
			c.advance(leaf)
		}
	}
}

// skipEntry passes the entry that each leaf has for a NULL or an empty list.
func (c *nestedColumn) skipEntry(f *field) {
	for _, leaf := range c.leavesOf(f) {
		c.advance(leaf)
	}
}

func (c *nestedColumn) exists(f *field) bool {
	leaf := c.leavesOf(f)[0]
	return c.ready(leaf) && leaf.definition[leaf.entry] >= f.definitionLevel
}

func (c *nestedColumn) repeats(f *field) bool {
	leaf := c.leavesOf(f)[0]
	return c.ready(leaf) && leaf.repetition[leaf.entry] == f.repetitionLevel
}

func (c *nestedColumn) write(text string) { c.out.Bytes = append(c.out.Bytes, text...) }

func (c *nestedColumn) writeField(f *field) {
	switch {
	case f.repetition == repeated:
		c.writeRepeated(f, "[]", (*nestedColumn).writeValue)
	case c.exists(f):
		c.writeValue(f)
	default:
		c.skipEntry(f)
		c.write("null")
	}
}

// writeValue writes one occurrence of a field.
func (c *nestedColumn) writeValue(f *field) {
	if f.isLeaf {
		c.writeLeaf(c.leavesOf(f)[0])
		return
	}
	inner := f.children[0]
	wraps := len(f.children) == 1 && inner.repetition == repeated
	switch {
	case wraps && f.meaning == dictionary && !inner.isLeaf && len(inner.children) <= 2:
		c.writeRepeated(inner, "{}", (*nestedColumn).writePair)
	case wraps && f.meaning == list && isElement(f, inner):
		c.writeField(inner)
	case wraps && f.meaning == list:
		c.writeRepeated(inner, "[]", func(c *nestedColumn, inner *field) { c.writeField(inner.children[0]) })
	default:
		c.write("{")
		first := len(c.out.Bytes)
		for _, child := range f.children {
			start := len(c.out.Bytes)
			if start > first {
				c.write(",")
			}
			c.out.Bytes = append(format.AppendJSONText(c.out.Bytes, mem.Bytes(child.name)), ':')
			if c.writeField(child); child.isDropped {
				c.out.Bytes = c.out.Bytes[:start]
			}
		}
		c.write("}")
	}
}

// isElement reports whether a list's repeated field is the element itself, as older writers
// have it, and not a wrapper around the element.
func isElement(list, inner *field) bool {
	return len(inner.children) != 1 || inner.children[0].repetition == repeated ||
		inner.name == "array" || inner.name == list.name+"_tuple"
}

func (c *nestedColumn) writeRepeated(f *field, brackets string, writeOne func(*nestedColumn, *field)) {
	if c.write(brackets[:1]); !c.exists(f) {
		c.skipEntry(f)
	} else {
		for writeOne(c, f); c.repeats(f); writeOne(c, f) {
			c.write(",")
		}
	}
	c.write(brackets[1:])
}

// writePair writes an entry of a map.
func (c *nestedColumn) writePair(pair *field) {
	start := len(c.out.Bytes)
	c.writeField(pair.children[0])
	if c.out.Bytes = format.EndJSONKey(c.out.Bytes, start); len(pair.children) == 2 {
		c.writeField(pair.children[1])
	} else {
		c.write("null")
	}
}

func (c *nestedColumn) writeLeaf(leaf *leafCursor) {
	if !c.advance(leaf) {
		c.write("null")
		return
	}
	c.out.Bytes = format.AppendJSON(c.out.Bytes, leaf.run, leaf.value-1, leaf.leaf.kind())
}
