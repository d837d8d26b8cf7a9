package load

import (
	"bufio"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"io"
	"iter"
	"slices"
	"sort"
	"strings"
)

// layout is where an object's sections and symbols lie in its file.
//
// The tables are read with the record types of debug/elf, debug/pe and
// debug/macho, but not with their NewFile. That copies every name and inflates
// compressed tables, so a small file can make it exhaust memory, which no
// recover survives. Here a name is read only when a module needs it.
type layout struct {
	file     *region
	sections []section
	symbols  []symbol
	// underscored says that the compiler puts "_" before every name.
	underscored bool
}

type section struct {
	start, size int64
	address     uint64
	debug       bool
}

type symbol struct {
	start, size        int64 // The size is 0 if unknown.
	nameAt, nameLength int64 // The name ends earlier at a zero byte.
}

func readLayout(file *region) *layout {
	l := &layout{file: file}
	switch head := file.read(0, 4096); {
	case hasPrefix(head, elf.ELFMAG):
		l.readELF(head)
	case isMachO(head):
		l.readMachO(head)
	case coffHeaderAt(head) >= 0:
		l.readCOFF(coffHeaderAt(head))
	}
	l.sections = slices.DeleteFunc(l.sections, func(s section) bool { return s.size <= 0 })
	slices.SortFunc(l.sections, func(a, b section) int { return cmp.Compare(a.start, b.start) })
	slices.SortStableFunc(l.symbols, func(a, b symbol) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.size, b.size))
	})
	return l
}

// addSymbol records a symbol at an address in a section, if the file has bytes there.
func (l *layout) addSymbol(index int, address uint64, s symbol) {
	if index < 0 || index >= len(l.sections) {
		return
	}
	in := l.sections[index]
	if offset := address - in.address; in.size > 0 && offset < uint64(in.size) {
		s.start = in.start + int64(offset)
		l.symbols = append(l.symbols, s)
	}
}

// place is what an object's tables say of a module.
type place struct {
	name  string
	size  int64 // the most that it can take
	sized bool  // a symbol has exactly that size
	debug bool  // it is a debugger's copy of a constant
}

// place looks up the module at an offset, which takes at most size bytes.
func (l *layout) place(offset, size int64) place {
	p := place{size: size}
	if i := sort.Search(len(l.sections), func(i int) bool { return l.sections[i].start > offset }); i > 0 {
		s := l.sections[i-1]
		if left := s.size - (offset - s.start); left > 0 {
			p.size, p.debug = min(p.size, left), s.debug
		}
	}
	// Labels, such as the end of the previous variable, may share the module's address.
	const maxLabels = 8
	after := sort.Search(len(l.symbols), func(i int) bool { return l.symbols[i].start > offset })
	for _, s := range slices.Backward(l.symbols[max(after-maxLabels, 0):after]) {
		into := offset - s.start
		if into > 0 && into >= s.size {
			continue
		}
		name := l.file.part(s.nameAt, s.nameLength).text(0)
		if name == "" || s.size == 0 && isLabel(name) {
			continue
		}
		if l.underscored {
			name = strings.TrimPrefix(name, "_")
		}
		p.name = nameAt(demangle(name), into)
		if s.size > 0 {
			p.size = min(p.size, s.size-into)
			p.sized = p.size == s.size
		}
		break
	}
	return p
}

// isLabel knows the names that assemblers and linkers make up.
func isLabel(name string) bool {
	return hasPrefix([]byte(name), ".", "$", "ltmp") ||
		strings.HasPrefix(strings.TrimLeft(name, "_"), "binary_") && strings.HasSuffix(name, "_end")
}

// record reads a T at an offset. It is zero if the file ends before it does.
func record[T any](r *region, offset int64, order binary.ByteOrder) T {
	var value T
	_, _ = binary.Decode(r.read(offset, int64(binary.Size(value))), order, &value)
	return value
}

// records iterates over a table of at most count of T, by index.
func records[T any](r *region, offset, count int64, order binary.ByteOrder) iter.Seq2[int64, T] {
	return func(yield func(int64, T) bool) {
		var value T
		data := make([]byte, binary.Size(value))
		table := bufio.NewReader(r.part(offset, r.size).reader())
		for i := range count {
			if _, err := io.ReadFull(table, data); err != nil {
				return
			}
			if _, err := binary.Decode(data, order, &value); err != nil || !yield(i, value) {
				return
			}
		}
	}
}
