package load

import (
	"debug/elf"
	"iter"
	"strings"
)

func isObject(head []byte) bool {
	return hasPrefix(head, elf.ELFMAG, archiveMagic, fatMagic) || isMachO(head) || coffHeaderAt(head) >= 0
}

// objectMembers searches all the bytes of an object file for modules. The
// file's tables only name and bound them, so damage there hides none.
func objectMembers(file *region, limit int64) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		taken := names{}
		finder := &splitter{}
		for name, object := range objectsIn(file) {
			var symbols *layout // Most objects hold no module, so this is read on demand.
			for p := range finder.pieces(object.reader()) {
				if !isHeader(p.data) {
					continue
				}
				if symbols == nil {
					symbols = readLayout(object)
				}
				place := symbols.place(p.offset, p.size)
				if place.debug {
					continue
				}
				if place.name == "" {
					place.name = nameAt(name, p.offset)
				}
				m, err := embeddedModule(object.part(p.offset, place.size), place.sized, limit)
				if !yield(newMember(taken.unique(place.name), Object, m, err)) {
					return
				}
			}
		}
	}
}

// objectsIn iterates over the objects of a library or of a universal binary, or gives the file itself.
func objectsIn(file *region) iter.Seq2[string, *region] {
	return func(yield func(string, *region) bool) {
		for arch, slice := range architectures(file) {
			if !hasPrefix(slice.read(0, int64(len(archiveMagic))), archiveMagic) {
				if !yield(arch, slice) {
					return
				}
				continue
			}
			for name, object := range archiveFiles(slice) {
				if !yield(strings.TrimPrefix(arch+"/"+name, "/"), object) {
					return
				}
			}
		}
	}
}
