package load

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
)

const (
	// headSize is how much is read before the form is told. Most files end within it.
	headSize = 1 << 20
	// minPatience lets a stream go on past a member that exceeds a small limit.
	minPatience = 32 << 20

	unknownSize = -1
)

// input is a file whose head has been read. Its Read gives what follows the head.
type input struct {
	file  io.Reader
	head  []byte
	whole bool  // the head is all there is
	size  int64 // or unknownSize
	limit int64 // for each member

	// patience is how many more bytes a stream may give without a module, as it may never end.
	patience int64
}

func open(file io.Reader, limit int64) (*input, error) {
	in := &input{file: file, size: sizeOf(file), limit: limit}
	head := bytes.NewBuffer(make([]byte, 0, min(max(in.size, 0), headSize)+bytes.MinRead))
	_, err := head.ReadFrom(io.LimitReader(file, headSize))
	in.head = head.Bytes()
	in.whole = len(in.head) < headSize
	in.renewPatience()
	return in, err
}

func sizeOf(r io.Reader) int64 {
	switch file := r.(type) {
	case fs.File:
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	case interface{ Size() int64 }:
		return file.Size()
	}
	return unknownSize
}

func (in *input) renewPatience() { in.patience = max(in.limit, minPatience) }

func (in *input) Read(p []byte) (int, error) {
	if in.whole {
		return 0, io.EOF
	}
	if in.size == unknownSize && in.patience < 0 {
		return 0, ErrTooLarge
	}
	n, err := in.file.Read(p)
	in.patience -= int64(n)
	return n, err
}

// fromStart returns a reader of the whole file.
func (in *input) fromStart() io.Reader { return io.MultiReader(bytes.NewReader(in.head), in) }

// randomAccess returns the file for reading in any order. A stream is read whole for that.
func (in *input) randomAccess() (*region, error) {
	file, ok := in.file.(io.ReaderAt)
	if !ok || in.size == unknownSize {
		data, err := readUpTo(in.fromStart(), in.limit)
		return newRegion(bytes.NewReader(data), 0, int64(len(data))), err
	}
	if in.whole {
		return newRegion(bytes.NewReader(in.head), 0, int64(len(in.head))), nil
	}
	var start int64
	if seeker, ok := file.(io.Seeker); ok { // The caller may have read some of it.
		at, err := seeker.Seek(0, io.SeekCurrent)
		if err != nil {
			return nil, err
		}
		start = at - int64(len(in.head))
	}
	return newRegion(file, start, in.size-start), nil
}

// readUpTo refuses a reader at the first byte too many.
func readUpTo(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, ErrTooLarge
	}
	return data, err
}

// region is a part of a file. It clips every read to itself, so no declared
// offset or size can make it allocate more than the file holds.
type region struct {
	file        *watchedFile
	start, size int64
}

// watchedFile remembers a failure to read, which would otherwise pass for damage.
type watchedFile struct {
	io.ReaderAt
	err error
}

func (f *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.ReaderAt.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		f.err = err
	}
	return n, err
}

func newRegion(file io.ReaderAt, start, size int64) *region {
	return &region{&watchedFile{ReaderAt: file}, start, max(size, 0)}
}

// part returns as much of a range as lies in r.
func (r *region) part(offset, size int64) *region {
	if offset < 0 || offset > r.size || size < 0 {
		return &region{file: r.file}
	}
	return &region{r.file, r.start + offset, min(size, r.size-offset)}
}

func (r *region) reader() io.Reader { return io.NewSectionReader(r.file, r.start, r.size) }

// read returns as much of a range as can be had.
func (r *region) read(offset, size int64) []byte {
	part := r.part(offset, size)
	data := make([]byte, part.size)
	n, _ := r.file.ReadAt(data, part.start)
	return data[:n]
}
