package asm

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// numberType says how a literal is encoded. The zero value is a type that has
// no literals.
type numberType struct {
	width  int
	signed bool
	float  floatFormat // zero for an integer
}

var (
	uint32Type  = numberType{width: 32}
	int32Type   = numberType{width: 32, signed: true}
	float32Type = numberType{width: 32, float: floatFormat{exponentBits: 8, fractionBits: 23}}

	errNotNumber = errors.New("is not a number of that type")
	errRange     = errors.New("is out of range")
)

// numberTypeOf reads the arguments of a type's declaration.
func numberTypeOf(op grammar.Op, args []uint32) numberType {
	switch {
	case op == grammar.OpTypeInt && len(args) == 3 && args[1] >= 1 && args[1] <= 64:
		return numberType{width: int(args[1]), signed: args[2] != 0}
	case op == grammar.OpTypeFloat && len(args) >= 2:
		if format, ok := floatFormatOf(args[1], args[2:]); ok {
			return numberType{width: int(args[1]), float: format}
		}
	}
	return numberType{}
}

func (t numberType) isFloat() bool { return t.float != floatFormat{} }

func (t numberType) String() string {
	kind := "unsigned integer"
	if t.isFloat() {
		kind = "float"
	} else if t.signed {
		kind = "signed integer"
	}
	return strconv.Itoa(t.width) + "-bit " + kind
}

// append parses a literal and adds its one or two words.
func (t numberType) append(words []uint32, text string) ([]uint32, error) {
	parse := t.parseInteger
	if t.isFloat() {
		parse = t.float.parse
	}
	value, err := parse(text)
	if t.width > 32 {
		return append(words, uint32(value), uint32(value>>32)), err
	}
	return append(words, uint32(value)), err
}

// parseInteger reads decimal, octal or hexadecimal digits. Hexadecimal gives
// the bits of a signed type, so it may set the sign bit.
func (t numberType) parseInteger(text string) (uint64, error) {
	digits, negative := cutSign(text)
	base := 10
	if rest, ok := cutHexPrefix(digits); ok {
		digits, base = rest, 16
	} else if strings.HasPrefix(digits, "0") {
		base = 8
	}
	value, err := strconv.ParseUint(digits, base, t.width)
	signBit := uint64(1) << (t.width - 1)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, errNotNumber
	case err != nil, negative && (!t.signed || value > signBit):
		return 0, errRange
	case negative:
		return -value, nil
	case !t.signed || value < signBit:
		return value, nil
	case base != 16:
		return 0, errRange
	}
	return value | -signBit, nil
}

func cutSign(text string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(text, "-"); negative {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

func cutHexPrefix(text string) (rest string, found bool) {
	if rest, found = strings.CutPrefix(text, "0x"); found {
		return rest, true
	}
	return strings.CutPrefix(text, "0X")
}

// format writes a literal. It fails for words that no literal gives, such as a
// narrow number with stray high bits.
func (t numberType) format(words []uint32) (string, bool) {
	if t.width == 0 {
		return "", false
	}
	value := uint64(words[0])
	if len(words) > 1 {
		value |= uint64(words[1]) << 32
	}
	var text string
	switch unused := 64 - t.width; {
	case t.isFloat():
		text = t.float.format(value)
	case t.signed:
		text = strconv.FormatInt(int64(value)<<unused>>unused, 10)
	default:
		text = strconv.FormatUint(value, 10)
	}
	back, err := t.append(nil, text)
	return text, err == nil && slices.Equal(back, words)
}
