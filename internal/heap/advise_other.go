//go:build !linux

package heap

func growWithHugePages(int) []byte { return nil }
