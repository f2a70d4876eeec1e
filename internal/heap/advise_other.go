//go:build !linux

package heap

func growWithHugePages(int) bool { return false }
