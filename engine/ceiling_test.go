package engine_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
)

// BenchmarkCeilings sets one worker's scans beside the least work that each must do: reading its
// bytes from memory or from a file, or decompressing them. The rates are of uncompressed bytes.
func BenchmarkCeilings(b *testing.B) {
	const numbers, texts, digits = 32 << 20, 1 << 20, 64 // Both are larger than a processor's caches.
	dir := b.TempDir()
	rate := func(name string, bytes int, work func()) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(bytes))
			for b.Loop() {
				work()
			}
		})
	}
	session := func(noCache bool, name, compression, query string) *engine.Session {
		s, path := newSession(b, engine.Options{Settings: engine.Settings{Workers: 1, NoCache: noCache}}), filepath.Join(dir, name+".parquet")
		if query != "" {
			_, err := s.Export(b.Context(), query, engine.Files{URIs: path, Format: fmt.Sprintf(`{"compression":%q}`, compression)})
			must(b, err)
		}
		run(b, s, fmt.Sprintf("EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('t', NULL, '%s')", path))
		return s
	}
	rows := func(column string, count int) string {
		return fmt.Sprintf(`WITH d AS (SELECT LEVEL - 1 AS n FROM dual CONNECT BY LEVEL <= 8192)
			SELECT %s AS x FROM (SELECT a.n * 8192 + b.n AS n FROM d a, d b WHERE a.n < %d)`, column, count/8192)
	}

	memory := slices.Repeat([]int64{1}, numbers)
	rate("numbers/memory", 8*numbers, func() { simd.Extremes(memory) })
	uncached := session(true, "numbers", "none", rows("CAST(n * 1000003 AS NUMBER(18))", numbers))
	cached := session(false, "numbers", "", "")
	for range 2 {
		run(b, cached, "SELECT SUM(x) FROM t")
	}
	rate("numbers/cached_sum", 8*numbers, func() { run(b, cached, "SELECT SUM(x) FROM t") })
	file, err := os.Open(filepath.Join(dir, "numbers.parquet"))
	must(b, err)
	defer func() { _ = file.Close() }()
	rate("numbers/file", 8*numbers, func() {
		const window = 256 << 10
		for at := int64(0); at < 8*numbers; at += window {
			_, err := file.ReadAt(mem.Cast[byte](memory)[:window], at)
			must(b, err)
		}
	})
	rate("numbers/first_sum", 8*numbers, func() { run(b, uncached, "SELECT SUM(x) FROM t") })

	var plain []byte
	for random := rand.New(rand.NewPCG(1, 1)); len(plain) < texts*(4+digits); {
		plain = fmt.Appendf(binary.LittleEndian.AppendUint32(plain, digits), "%016X%016X%016X%016X", random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64())
	}
	for _, kind := range []codec.Kind{codec.Snappy, codec.Zstd, codec.Gzip} {
		var compressor codec.Compressor
		var decompressor codec.Decompressor
		var pages [][]byte
		page := make([]byte, 8192*(4+digits))
		for values := range slices.Chunk(plain, len(page)) {
			pages = append(pages, slices.Clone(compressor.Block(kind, nil, values)))
		}
		rate(fmt.Sprintf("text/%s/decompress", kind), len(plain), func() {
			for _, compressed := range pages {
				_, err := decompressor.Block(kind, page, compressed)
				must(b, err)
			}
		})
		s := session(true, kind.String(), kind.String(), rows("RAWTOHEX(STANDARD_HASH(TO_CHAR(n), 'SHA256'))", texts))
		rate(fmt.Sprintf("text/%s/first_search", kind), len(plain), func() { run(b, s, "SELECT COUNT(*) FROM t WHERE x LIKE '%ABCDE%'") })
	}
}
