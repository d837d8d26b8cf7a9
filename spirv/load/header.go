package load

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

const (
	magic        = 0x07230203
	swappedMagic = 0x03022307
	littleMagic  = "\x03\x02\x23\x07"
	bigMagic     = "\x07\x23\x02\x03"

	wordSize   = 4
	headerSize = 5 * wordSize
	// signatureSize covers the header and the first word after it.
	signatureSize = headerSize + wordSize
)

func hasMagic(data []byte) bool { return hasPrefix(data, littleMagic, bigMagic) }

// wordAt reads a word of a module, in the byte order that its first byte shows.
func wordAt(module []byte, offset int) uint32 {
	word := binary.LittleEndian.Uint32(module[offset:])
	if module[0] == bigMagic[0] {
		return bits.ReverseBytes32(word)
	}
	return word
}

// hasVersion reports whether the second word has the shape of a version of SPIR-V.
func hasVersion(data []byte) bool {
	return len(data) >= 2*wordSize && wordAt(data, wordSize)&^0xFF00 == uint32(grammar.V1_0)
}

// hasCapability reports whether OpCapability follows the header, as in every valid module.
func hasCapability(data []byte) bool {
	return len(data) >= signatureSize && wordAt(data, headerSize) == 2<<16|uint32(grammar.OpCapability)
}

// isHeader tells the start of a module from a stray magic number or a
// compiler's template of a header. One wrong word does not hide a module.
func isHeader(data []byte) bool {
	return hasMagic(data) && hasCapability(data) && (hasVersion(data) || wordAt(data, headerSize-wordSize) == 0)
}

// findHeader returns the offset of the first module, at any alignment, or -1.
func findHeader(data []byte) int {
	for at := 0; ; at++ {
		skip := bytes.IndexByte(data[at:], 0x23) // the magic number's rarest byte
		if skip < 0 {
			return -1
		}
		at += skip
		for start := max(at-2, 0); start < at; start++ {
			if isHeader(data[start:]) {
				return start
			}
		}
	}
}
