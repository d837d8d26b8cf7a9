package load

import (
	"debug/elf"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strings"
)

// elfFile reads the tables of either class of ELF as those of 64 bits.
type elfFile struct {
	*region
	order binary.ByteOrder
	wide  bool
}

func (l *layout) readELF(head []byte) {
	if len(head) < elf.EI_NIDENT {
		return
	}
	f := elfFile{l.file, binary.LittleEndian, elf.Class(head[elf.EI_CLASS]) == elf.ELFCLASS64}
	if elf.Data(head[elf.EI_DATA]) == elf.ELFDATA2MSB {
		f.order = binary.BigEndian
	}
	header := f.header()
	sections := f.sections(header)
	content := func(index uint32) elf.Section64 {
		if int64(index) >= int64(len(sections)) {
			return elf.Section64{}
		}
		return sections[index]
	}
	sectionNames := content(uint32(header.Shstrndx))
	for _, s := range sections {
		in := section{start: int64(s.Off), size: int64(s.Size), address: s.Addr}
		switch {
		case elf.SectionType(s.Type) == elf.SHT_NOBITS || elf.SectionType(s.Type) == elf.SHT_NULL:
			in.size = 0
		case elf.SectionType(s.Type) == elf.SHT_PROGBITS && elf.SectionFlag(s.Flags)&elf.SHF_ALLOC == 0:
			in.debug = strings.HasPrefix(f.text(int64(sectionNames.Off)+int64(s.Name)), ".debug_")
		}
		if elf.Type(header.Type) == elf.ET_REL { // Its symbols count from their section's start.
			in.address = 0
		}
		l.sections = append(l.sections, in)
	}
	for _, wanted := range []elf.SectionType{elf.SHT_SYMTAB, elf.SHT_DYNSYM} {
		i := slices.IndexFunc(sections, func(s elf.Section64) bool { return elf.SectionType(s.Type) == wanted })
		if i < 0 {
			continue
		}
		namesAt := int64(content(sections[i].Link).Off)
		for s := range f.symbols(sections[i]) {
			kind := elf.ST_TYPE(s.Info)
			if (kind == elf.STT_OBJECT || kind == elf.STT_NOTYPE) && elf.SectionIndex(s.Shndx) < elf.SHN_LORESERVE {
				size := int64(min(s.Size, math.MaxInt64))
				l.addSymbol(int(s.Shndx), s.Value, symbol{size: size, nameAt: namesAt + int64(s.Name), nameLength: maxName})
			}
		}
		return // The full table repeats the dynamic one.
	}
}

func (f elfFile) header() elf.Header64 {
	if f.wide {
		return record[elf.Header64](f.region, 0, f.order)
	}
	h := record[elf.Header32](f.region, 0, f.order)
	return elf.Header64{Type: h.Type, Shoff: uint64(h.Shoff), Shnum: h.Shnum, Shstrndx: h.Shstrndx}
}

func (f elfFile) sections(header elf.Header64) []elf.Section64 {
	if header.Shoff == 0 {
		return nil
	}
	at := int64(header.Shoff)
	if header.Shnum != 0 {
		return f.sectionTable(at, int64(header.Shnum))
	}
	first := f.sectionTable(at, 1) // It holds a count that is too large for the header.
	if len(first) == 0 {
		return nil
	}
	return f.sectionTable(at, int64(min(first[0].Size, uint64(elf.SHN_LORESERVE))))
}

func (f elfFile) sectionTable(at, count int64) (table []elf.Section64) {
	if f.wide {
		for _, s := range records[elf.Section64](f.region, at, count, f.order) {
			table = append(table, s)
		}
		return table
	}
	for _, s := range records[elf.Section32](f.region, at, count, f.order) {
		table = append(table, elf.Section64{
			Name: s.Name, Type: s.Type, Link: s.Link,
			Flags: uint64(s.Flags), Addr: uint64(s.Addr), Off: uint64(s.Off), Size: uint64(s.Size),
		})
	}
	return table
}

func (f elfFile) symbols(table elf.Section64) iter.Seq[elf.Sym64] {
	return func(yield func(elf.Sym64) bool) {
		if f.wide {
			for _, s := range records[elf.Sym64](f.region, int64(table.Off), int64(table.Size/elf.Sym64Size), f.order) {
				if !yield(s) {
					return
				}
			}
			return
		}
		for _, s := range records[elf.Sym32](f.region, int64(table.Off), int64(table.Size/elf.Sym32Size), f.order) {
			if !yield(elf.Sym64{Name: s.Name, Info: s.Info, Shndx: s.Shndx, Value: uint64(s.Value), Size: uint64(s.Size)}) {
				return
			}
		}
	}
}
