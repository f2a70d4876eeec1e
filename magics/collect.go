package magics

import (
	"runtime"
	"runtime/metrics"
)

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// collectSince starts a collection if much has been allocated since a reading of allocatedBytes.
// The next step then reuses that memory, which is far quicker than the system's supplying more.
func collectSince(before uint64) {
	const worthCollecting = 32 << 20
	if allocatedBytes()-before > worthCollecting {
		go runtime.GC()
	}
}
