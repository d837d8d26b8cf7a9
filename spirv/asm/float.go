package asm

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// floatFormat is a binary floating-point encoding with a sign bit.
type floatFormat struct {
	exponentBits, fractionBits int
	// noInfinity means that the top exponent holds ordinary numbers, but for
	// one NaN with every bit set.
	noInfinity bool
}

// The values of the FPEncoding operand.
const (
	encodingBFloat16 = 0
	encodingE4M3     = 4214
	encodingE5M2     = 4215
)

func floatFormatOf(width uint32, encoding []uint32) (floatFormat, bool) {
	switch ieee := len(encoding) == 0; {
	case ieee && width == 16:
		return floatFormat{5, 10, false}, true
	case ieee && width == 32:
		return floatFormat{8, 23, false}, true
	case ieee && width == 64:
		return floatFormat{11, 52, false}, true
	case ieee:
	case width == 16 && encoding[0] == encodingBFloat16:
		return floatFormat{8, 7, false}, true
	case width == 8 && encoding[0] == encodingE4M3:
		return floatFormat{4, 3, true}, true
	case width == 8 && encoding[0] == encodingE5M2:
		return floatFormat{5, 2, false}, true
	}
	return floatFormat{}, false
}

func (f floatFormat) width() int       { return 1 + f.exponentBits + f.fractionBits }
func (f floatFormat) bias() int        { return 1<<(f.exponentBits-1) - 1 }
func (f floatFormat) topExponent() int { return 1<<f.exponentBits - 1 }
func (f floatFormat) signBit() uint64  { return 1 << (f.width() - 1) }

// firstSpecial returns the lowest bits that are no finite number.
func (f floatFormat) firstSpecial() uint64 {
	if f.noInfinity {
		return f.signBit() - 1
	}
	return uint64(f.topExponent()) << f.fractionBits
}

// parse reads a decimal or hexadecimal float. Infinities and NaNs are written
// in hexadecimal with the top exponent, as in 0x1p+128 and 0x1.8p+128.
func (f floatFormat) parse(text string) (uint64, error) {
	digits, negative := cutSign(text)
	parse := f.parseDecimal
	if rest, ok := cutHexPrefix(digits); ok {
		digits, parse = rest, f.parseHex
	}
	value, err := parse(digits)
	if negative {
		value |= f.signBit()
	}
	return value, err
}

// parseDecimal rounds as spirv-as does: to the nearest 32- or 64-bit float,
// and from there towards zero.
func (f floatFormat) parseDecimal(text string) (uint64, error) {
	if strings.Trim(text, "0123456789.eE+-") != "" || strings.IndexAny(text, "+-") == 0 {
		return 0, errNotNumber
	}
	x, err := strconv.ParseFloat(text, max(32, f.width()))
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, errNotNumber
	} else if err != nil {
		return 0, errRange
	}
	fraction, exponent := math.Frexp(x)
	value := f.pack(uint64(math.Ldexp(fraction, 53)), int64(exponent)-53)
	if value >= f.firstSpecial() || x != 0 && exponent-1+f.bias() > f.topExponent() {
		return 0, errRange
	}
	return value, nil
}

func (f floatFormat) parseHex(text string) (uint64, error) {
	digits, power, _ := strings.Cut(strings.ToLower(text), "p")
	whole, fraction, _ := strings.Cut(digits, ".")
	exponent, err := strconv.ParseInt(power, 10, 32) // which saturates
	if errors.Is(err, strconv.ErrSyntax) || whole+fraction == "" {
		return 0, errNotNumber
	}
	exponent -= 4 * int64(len(fraction))
	var mantissa uint64
	for _, c := range whole + fraction {
		switch digit := strings.IndexRune("0123456789abcdef", c); {
		case digit < 0:
			return 0, errNotNumber
		case mantissa>>60 == 0:
			mantissa = mantissa<<4 | uint64(digit)
		default:
			exponent += 4
		}
	}
	return f.pack(mantissa, exponent), nil
}

// pack encodes mantissa × 2^exponent, rounding towards zero.
func (f floatFormat) pack(mantissa uint64, exponent int64) uint64 {
	if mantissa == 0 {
		return 0
	}
	biased := exponent + int64(bits.Len64(mantissa)-1+f.bias())
	significand := mantissa << bits.LeadingZeros64(mantissa) >> (63 - f.fractionBits)
	switch {
	case biased > int64(f.topExponent()):
		return uint64(f.topExponent()) << f.fractionBits
	case biased < 1:
		return significand >> (1 - biased)
	}
	return uint64(biased-1)<<f.fractionBits + significand
}

// format writes normal 32- and 64-bit numbers in decimal, and all else in
// hexadecimal, which is exact.
func (f floatFormat) format(value uint64) string {
	sign := ""
	if value&f.signBit() != 0 {
		sign = "-"
	}
	value &= f.signBit() - 1
	biased, fraction := int(value>>f.fractionBits), value<<(64-f.fractionBits)
	switch normal := biased != 0 && biased != f.topExponent(); {
	case value == 0:
		return sign + "0"
	case normal && f.width() == 32:
		return sign + strconv.FormatFloat(float64(math.Float32frombits(uint32(value))), 'g', -1, 32)
	case normal && f.width() == 64:
		return sign + strconv.FormatFloat(math.Float64frombits(value), 'g', -1, 64)
	case biased == 0:
		zeros := bits.LeadingZeros64(fraction)
		biased, fraction = -zeros, fraction<<(zeros+1)
	}
	digits := strings.TrimRight(fmt.Sprintf(".%016x", fraction), ".0")
	return fmt.Sprintf("%s0x1%sp%+d", sign, digits, biased-f.bias())
}
