package main

import (
	"runtime"
	"syscall"
)

// useHugePages asks for the next so many bytes of the heap in pages of 2 MiB.
// Faulting them in 4 KiB at a time takes a fifth of a short run, and many
// systems give huge pages only on request. Go has no setting that makes one, so
// this marks a block and frees it for the allocator to hand out again.
func useHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // It is only advice.
	runtime.GC()
}
