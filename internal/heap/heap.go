// Package heap makes fresh memory cheap for the program that imports it.
//
// A process's first queries spend much of their time in page faults, which cost a tenth as much
// with huge pages. Most systems give those only where asked, and the advice lasts for as long as
// the memory is mapped. So the heap is grown once, advised and freed, untouched, and later
// allocations land there.
//
// The package imports next to nothing so that it is initialised early. The collection that it
// needs is then almost free, and other packages' start-up gains too.
package heap

import "runtime"

// ballast is never touched, so it takes no memory. It spares a small heap a collection for every
// few megabytes that are allocated.
var ballast []byte

func init() {
	const ballastBytes, advisedBytes = 24 << 20, 384 << 20
	// The order matters. Either allocation starts a collection, which frees some used pages, and an
	// allocation that begins on one is zeroed whole. That must not befall the larger.
	advised := growWithHugePages(advisedBytes)
	ballast = make([]byte, ballastBytes)
	if advised != nil {
		runtime.KeepAlive(advised)
		runtime.GC()
	}
	runtime.KeepAlive(ballast)
}
