package store

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// FormatVersion is the newest format that this build reads, and the one that it writes.
const FormatVersion = 1

// A log is a head and then records. All numbers are little-endian.
//
//	head    "LAKEBOOK" | version u32 | sealed u32 | confirmed u64 | XXH3 of those
//	record  block bytes u64 | JSON bytes u64 | XXH3 of blocks | XXH3 of the JSON | XXH3 of those
//	        blocks | JSON
//
// A record is committed once it is synced. The head is then rewritten, with no sync, to say how
// far the log is confirmed. Readers stop there, so they never see a commit that may yet fail; and
// a bad record is damage before that point, but the remains of a crash after it.
const (
	logMagic       = "LAKEBOOK"
	logPrefix      = "log-"
	headSize       = 32
	recordHeadSize = 40
)

type logHead struct {
	sealed    bool // A checkpoint has begun, so there may be a newer log.
	confirmed int64
}

// logFile is an open log, and how far it has been read.
type logFile struct {
	*file
	generation int
	end        int64
	records    int
	isNamed    bool // Its name is known to be durable.
}

var errBadRecord = errors.New("a commit's checksum does not match")

func logName(generation int) string { return fmt.Sprintf("%s%06d", logPrefix, generation) }

// newestLog returns the highest generation among a folder's names, or 0.
func newestLog(names []string) (newest int) {
	for _, name := range names {
		if generation, err := strconv.Atoi(strings.TrimPrefix(name, logPrefix)); err == nil && name == logName(generation) {
			newest = max(newest, generation)
		}
	}
	return newest
}

func withChecksum(data []byte) []byte { return binary.LittleEndian.AppendUint64(data, xxh3.Hash(data)) }

func hasChecksum(data []byte) bool {
	end := len(data) - 8
	return xxh3.Hash(data[:end]) == binary.LittleEndian.Uint64(data[end:])
}

func (l *logFile) writeHead(head logHead) error {
	data := binary.LittleEndian.AppendUint32([]byte(logMagic), FormatVersion)
	data = append(data, 0, 0, 0, 0)
	if head.sealed {
		data[12] = 1
	}
	_, err := l.WriteAt(withChecksum(binary.LittleEndian.AppendUint64(data, uint64(head.confirmed))), 0)
	return err
}

func (l *logFile) readHead() (logHead, error) {
	const attempts = 100 // Another process may be rewriting it at this moment.
	data := make([]byte, headSize)
	for range attempts {
		if _, err := l.ReadAt(data, 0); err != nil && !errors.Is(err, io.EOF) {
			return logHead{}, readError(err)
		}
		if version := binary.LittleEndian.Uint32(data[8:]); string(data[:8]) == logMagic && version > FormatVersion {
			return logHead{}, sqlerr.New(newerFormat, "%s has format version %d, and this Lakebook reads up to version %d", l.path, version, FormatVersion).
				WithHint("The database has not been touched. Open it with a newer Lakebook.")
		}
		if hasChecksum(data) {
			return logHead{sealed: data[12] != 0, confirmed: int64(binary.LittleEndian.Uint64(data[16:]))}, nil
		}
	}
	return logHead{}, damaged(l.file, 0, errors.New("it does not begin as a log does"))
}

// readRecord reads the record at l.end, which must end by limit. Blocks have their own checksums,
// so they are checked here only if asked.
func (l *logFile) readRecord(limit int64, checkBlocks bool) (text []byte, end int64, err error) {
	head, room := make([]byte, recordHeadSize), limit-l.end-recordHeadSize
	if room < 0 {
		return nil, 0, errBadRecord
	}
	if _, err := l.ReadAt(head, l.end); err != nil {
		return nil, 0, readError(err)
	}
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(head[8*i:]) }
	if !hasChecksum(head) || word(0) > uint64(room) || word(1) > uint64(room)-word(0) {
		return nil, 0, errBadRecord
	}
	start, blockBytes, text := l.end+recordHeadSize, int64(word(0)), make([]byte, word(1))
	if _, err := l.ReadAt(text, start+blockBytes); err != nil {
		return nil, 0, readError(err)
	}
	sum := xxh3.New()
	if checkBlocks {
		if _, err := io.Copy(sum, io.NewSectionReader(l, start, blockBytes)); err != nil {
			return nil, 0, readError(err)
		}
	}
	if xxh3.Hash(text) != word(3) || checkBlocks && sum.Sum64() != word(2) {
		return nil, 0, errBadRecord
	}
	return text, start + blockBytes + int64(len(text)), nil
}

// recordWriter writes one record at the end of a log.
type recordWriter struct {
	log        *logFile
	out        *bufio.Writer
	sum        *xxh3.Hasher
	blockBytes int64
	written    map[*block]extent
	encoded    []byte
}

func (l *logFile) newRecord() *recordWriter {
	out := bufio.NewWriter(io.NewOffsetWriter(l, l.end+recordHeadSize))
	return &recordWriter{log: l, out: out, sum: xxh3.New(), written: map[*block]extent{}}
}

// addBlock copies a block into the record. One that is stored is copied as it is, so that damage
// to it stays its own table's trouble.
func (w *recordWriter) addBlock(b *block) (stored extent, err error) {
	if column, from := b.pool.use(b); column != nil {
		w.encoded = column.AppendTo(w.encoded[:0])
	} else if w.encoded, err = from.read(); err != nil {
		return extent{}, err
	}
	stored = extent{w.log.file, w.log.end + recordHeadSize + w.blockBytes, int64(len(w.encoded))}
	w.written[b] = stored
	w.blockBytes += stored.size
	_, err = io.MultiWriter(w.sum, w.out).Write(w.encoded)
	return stored, err
}

// commit ends the record, and makes it durable.
func (w *recordWriter) commit(r *record) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if _, err := w.out.Write(text); err != nil {
		return err
	}
	if err := w.out.Flush(); err != nil {
		return err
	}
	var head []byte
	for _, word := range []uint64{uint64(w.blockBytes), uint64(len(text)), w.sum.Sum64(), xxh3.Hash(text)} {
		head = binary.LittleEndian.AppendUint64(head, word)
	}
	if _, err := w.log.WriteAt(withChecksum(head), w.log.end); err != nil {
		return err
	}
	end := w.log.end + recordHeadSize + w.blockBytes + int64(len(text))
	if err := w.log.confirm(end); err != nil {
		return err
	}
	w.log.end = end
	w.log.records++
	return nil
}

func (l *logFile) confirm(end int64) error {
	if err := l.Sync(); err != nil {
		return err
	}
	return l.writeHead(logHead{confirmed: end})
}

// settleBlocks tells the blocks that were written where they now are.
func (w *recordWriter) settleBlocks() {
	for b, stored := range w.written {
		b.pool.settle(b, stored)
	}
}
