package load

import (
	"debug/macho"
	"encoding/binary"
	"iter"
	"strings"
)

const fatMagic = "\xCA\xFE\xBA\xBE"

// isMachO knows the little-endian files, which are all that Apple's current systems run.
func isMachO(head []byte) bool { return hasPrefix(head, "\xCE\xFA\xED\xFE", "\xCF\xFA\xED\xFE") }

// architectures iterates over the slices of a universal binary. Any other file is its own only slice.
func architectures(file *region) iter.Seq2[string, *region] {
	return func(yield func(string, *region) bool) {
		table := fatTable(file)
		if len(table) == 0 {
			yield("", file)
		}
		for _, arch := range table {
			name := strings.ToLower(strings.TrimPrefix(arch.Cpu.String(), "Cpu"))
			if !yield(name, file.part(int64(arch.Offset), int64(arch.Size))) {
				return
			}
		}
	}
}

// fatTable returns nil unless the slices follow one another within the file.
func fatTable(file *region) (table []macho.FatArchHeader) {
	const maxSlices = 32 // A Java class has the same magic number, and a larger version here.
	header := record[[2]uint32](file, 0, binary.BigEndian)
	if header[0] != macho.MagicFat || header[1] > maxSlices {
		return nil
	}
	var end int64
	for _, arch := range records[macho.FatArchHeader](file, 8, int64(header[1]), binary.BigEndian) {
		if int64(arch.Offset) < end || int64(arch.Offset) > file.size {
			return nil
		}
		end = int64(arch.Offset) + int64(arch.Size)
		table = append(table, arch)
	}
	return table
}

func (l *layout) readMachO(head []byte) {
	order := binary.LittleEndian
	l.underscored = true
	wide := order.Uint32(head) == macho.Magic64
	header := record[macho.FileHeader](l.file, 0, order)
	at := int64(binary.Size(header))
	if wide {
		at += 4 // a reserved word
	}
	var symbols macho.SymtabCmd
	for range header.Ncmd {
		start := record[[2]uint32](l.file, at, order)
		command := l.file.part(at, int64(start[1]))
		if command.size < 8 {
			break
		}
		at += command.size
		switch macho.LoadCmd(start[0]) {
		case macho.LoadCmdSymtab:
			symbols = record[macho.SymtabCmd](command, 0, order)
		case macho.LoadCmdSegment, macho.LoadCmdSegment64:
			l.readSegment(command, wide)
		}
	}
	add := func(name uint32, kind, section uint8, address uint64) {
		const debugBits, typeBits, inSection = 0xE0, 0x0E, 0x0E
		if kind&(debugBits|typeBits) == inSection {
			l.addSymbol(int(section)-1, address, symbol{nameAt: int64(symbols.Stroff) + int64(name), nameLength: maxName})
		}
	}
	if wide {
		for _, s := range records[macho.Nlist64](l.file, int64(symbols.Symoff), int64(symbols.Nsyms), order) {
			add(s.Name, s.Type, s.Sect, s.Value)
		}
		return
	}
	for _, s := range records[macho.Nlist32](l.file, int64(symbols.Symoff), int64(symbols.Nsyms), order) {
		add(s.Name, s.Type, s.Sect, uint64(s.Value))
	}
}

func (l *layout) readSegment(command *region, wide bool) {
	order := binary.LittleEndian
	add := func(segment [16]byte, offset uint32, size, address uint64) {
		if offset == 0 { // filled with zeros at load time
			size = 0
		}
		l.sections = append(l.sections, section{int64(offset), int64(size), address, hasPrefix(segment[:], "__DWARF")})
	}
	if wide {
		segment := record[macho.Segment64](command, 0, order)
		for _, s := range records[macho.Section64](command, int64(binary.Size(segment)), int64(segment.Nsect), order) {
			add(s.Seg, s.Offset, s.Size, s.Addr)
		}
		return
	}
	segment := record[macho.Segment32](command, 0, order)
	for _, s := range records[macho.Section32](command, int64(binary.Size(segment)), int64(segment.Nsect), order) {
		add(s.Seg, s.Offset, uint64(s.Size), uint64(s.Addr))
	}
}
