package magics

import (
	"math"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func memoryMagic() magic {
	return magic{
		name: "memory", usage: "[SIZE|default]", max: 2,
		summary: "Set the memory that queries and caches may use, or show how much they do",
		example: "%memory 2GB",
		define:  withoutOptions((*call).memory),
	}
}

func (c *call) memory() (render.Answer, error) {
	db := c.session.DB()
	size := strings.Join(c.args, "")
	if size == "" {
		used, limit := db.Memory()
		return render.Answer{Message: "Using " + render.Bytes(used) + " of " + render.Bytes(limit) + ".", Volatile: true}, nil
	}
	bytes, ok := parseSize(size)
	if !ok && !strings.EqualFold(size, "default") {
		return render.Answer{}, sqlerr.New(badOption, "%s is not a size of at least 1MB", size).WithHint("Write it as 512MB or 2GB.")
	}
	db.SetMemoryLimit(bytes)
	limitHeap(db)
	_, limit := db.Memory()
	return render.Answer{Message: "The memory limit is " + render.Bytes(limit) + ".", Volatile: !ok}, nil
}

// limitHeap keeps the process near the database's budget. The engine counts only live memory,
// and left alone the collector lets garbage grow to as much again.
func limitHeap(db *engine.DB) {
	const unbudgeted = 32 << 20 // Stacks, buffers and small objects.
	if _, limit := db.Memory(); os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit + limit/4 + unbudgeted)
	}
}

// parseSize reads a size of at least 1MB, such as 1.5GB. Units are binary, as Oracle's are.
func parseSize(text string) (int64, bool) {
	number := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	power := 0
	if number != "" {
		power = strings.IndexByte("KMGT", number[len(number)-1]) + 1
	}
	size, err := strconv.ParseFloat(number[:len(number)-min(power, 1)], 64)
	if size = math.Ldexp(size, 10*power); err == nil && size >= 1<<20 && size <= 1<<60 {
		return int64(size), true
	}
	return 0, false
}
