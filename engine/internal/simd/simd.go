// Package simd holds the inner loops that are worth writing in assembly.
//
// Each kernel is chosen at run time by the processor's features, and has a portable twin
// that gives the same result. The assembly does whole blocks and leaves the last few values
// to the twin, so it never touches memory outside the slices that it is given.
package simd
