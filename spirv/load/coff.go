package load

import (
	"debug/pe"
	"encoding/binary"
)

const coffHeaderSize = 20

// coffHeaderAt returns the offset of the COFF header in a Windows executable or object file, or -1.
func coffHeaderAt(head []byte) int64 {
	const pointerAt, signature = 0x3C, "PE\x00\x00"
	if len(head) < pointerAt+4 {
		return -1
	}
	if hasPrefix(head, "MZ") {
		at := int64(binary.LittleEndian.Uint32(head[pointerAt:]))
		if at < int64(len(head)) && hasPrefix(head[at:], signature) {
			return at + int64(len(signature))
		}
		return -1
	}
	if isBigCOFF(head) {
		return 0
	}
	// An object file has no magic number, only a machine and no optional header.
	switch binary.LittleEndian.Uint16(head) {
	case pe.IMAGE_FILE_MACHINE_I386, pe.IMAGE_FILE_MACHINE_AMD64,
		pe.IMAGE_FILE_MACHINE_ARMNT, pe.IMAGE_FILE_MACHINE_ARM64:
		if binary.LittleEndian.Uint16(head[16:]) == 0 {
			return 0
		}
	}
	return -1
}

// isBigCOFF knows what /bigobj writes. Its tables differ, so its modules are named by offset.
func isBigCOFF(head []byte) bool { return hasPrefix(head, "\x00\x00\xFF\xFF\x02\x00") }

func (l *layout) readCOFF(at int64) {
	order := binary.LittleEndian
	header := record[pe.FileHeader](l.file, at, order)
	if header.Machine == pe.IMAGE_FILE_MACHINE_UNKNOWN {
		return
	}
	l.underscored = header.Machine == pe.IMAGE_FILE_MACHINE_I386
	sectionsAt := at + coffHeaderSize + int64(header.SizeOfOptionalHeader)
	for _, s := range records[pe.SectionHeader32](l.file, sectionsAt, int64(header.NumberOfSections), order) {
		in := section{start: int64(s.PointerToRawData), size: int64(s.SizeOfRawData)}
		in.debug = s.Characteristics&pe.IMAGE_SCN_MEM_DISCARDABLE != 0
		if in.start == 0 { // uninitialized data
			in.size = 0
		}
		l.sections = append(l.sections, in)
	}
	symbolsAt, count := int64(header.PointerToSymbolTable), int64(header.NumberOfSymbols)
	namesAt := symbolsAt + count*pe.COFFSymbolSize
	auxiliary := 0
	for i, s := range records[pe.COFFSymbol](l.file, symbolsAt, count, order) {
		if auxiliary > 0 {
			auxiliary--
			continue
		}
		auxiliary = int(s.NumberOfAuxSymbols)
		name := symbol{nameAt: symbolsAt + i*pe.COFFSymbolSize, nameLength: int64(len(s.Name))}
		if order.Uint32(s.Name[:]) == 0 { // too long to stand in the record
			name = symbol{nameAt: namesAt + int64(order.Uint32(s.Name[4:])), nameLength: maxName}
		}
		l.addSymbol(int(s.SectionNumber)-1, uint64(s.Value), name)
	}
}
