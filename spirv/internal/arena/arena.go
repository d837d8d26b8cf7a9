// Package arena holds many small values in chunks. Unlike a slice it never
// copies them as it grows, so what it takes is what it holds.
package arena

import "unsafe"

const chunkSize = 512

// Ref names a value in an [Arena]. No value has the zero Ref.
type Ref int32

// Arena is a growing list. The zero Arena is empty.
type Arena[T any] struct {
	chunks []*[chunkSize]T
	last   Ref
}

// Add stores a value.
func (a *Arena[T]) Add(value T) Ref {
	a.last++
	if int(a.last/chunkSize) == len(a.chunks) {
		a.chunks = append(a.chunks, new([chunkSize]T))
	}
	*a.At(a.last) = value
	return a.last
}

// At returns a value, which stays where it is.
func (a *Arena[T]) At(r Ref) *T { return &a.chunks[uint32(r)/chunkSize][uint32(r)%chunkSize] }

// ItemSize returns how many bytes each value takes.
func (a *Arena[T]) ItemSize() int64 {
	var value T
	return int64(unsafe.Sizeof(value))
}
