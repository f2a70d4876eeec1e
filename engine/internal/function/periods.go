package function

import "math/bits"

// periodCache remembers a result for each day, hour or minute. A column of datetimes has far
// fewer of those than rows.
type periodCache struct {
	length    int64 // Of a period, in seconds. It divides a day.
	withinDay bool  // The result depends on the time of day alone.
	compute   func(second int64) int64

	slots  []periodResult
	misses int
}

type periodResult struct {
	period uint64 // Never zero in a slot that is in use.
	result int64
}

// longAgo is a number of seconds that makes any datetime positive, and is a multiple of a week.
const longAgo = weekSeconds << 24

// fill writes the result for each second.
func (c *periodCache) fill(results, seconds []int64) {
	const fewestSlots, mostSlots = 16, 1 << 15
	if c.misses >= len(c.slots) && len(c.slots) < mostSlots {
		wanted := min(max(fewestSlots, 4*len(c.slots), len(results)), mostSlots)
		c.slots, c.misses = make([]periodResult, 1<<bits.Len(uint(wanted-1))), 0
	}
	slots, by := c.slots, newDivisor(uint64(c.length))
	for i, second := range seconds[:len(results)] {
		position := uint64(second + longAgo)
		if c.withinDay {
			position = position%daySeconds + daySeconds
		}
		period := by.divide(position)
		slot := &slots[period&uint64(len(slots)-1)]
		if slot.period != period {
			*slot = periodResult{period, c.compute(second)}
			c.misses++
		}
		results[i] = slot.result
	}
}
