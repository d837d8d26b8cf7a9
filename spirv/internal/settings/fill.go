package settings

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

func (o *Options) setBuffers(text string) error {
	pattern, value, _ := strings.Cut(text, ":")
	if !takesValue(pattern) {
		pattern, value = "", text
	}
	switch number, err := parseFill(value); {
	case text == IndexPattern || text == RandomPattern:
		o.BufferPattern, o.BufferValue = text, nil
	case err == nil:
		o.BufferPattern, o.BufferValue = pattern, &number
	default:
		return errors.New("want index, random, random:SEED, N, half:N or few:N, where N is an integer, inf, -inf or nan")
	}
	return nil
}

func takesValue(pattern string) bool {
	return pattern == HalfPattern || pattern == FewPattern || pattern == RandomPattern
}

// The numbers that stand for floats which are not finite.
const (
	MinusInfinity = math.MinInt64
	NaN           = math.MinInt64 + 1
	Infinity      = math.MaxInt64
)

var nonFinite = map[string]int64{"-inf": MinusInfinity, "nan": NaN, "inf": Infinity}

// Float returns what a number stands for in a float.
func Float(n int64) float64 {
	switch n {
	case MinusInfinity:
		return math.Inf(-1)
	case NaN:
		return math.NaN()
	case Infinity:
		return math.Inf(1)
	}
	return float64(n)
}

func parseFill(text string) (int64, error) {
	if n, named := nonFinite[text]; named {
		return n, nil
	}
	return strconv.ParseInt(text, 0, 64)
}

func formatFill(n int64) string {
	for text, named := range nonFinite {
		if n == named {
			return text
		}
	}
	return strconv.FormatInt(n, 10)
}

// HasFill reports whether the user has said what the buffers hold.
func (o *Options) HasFill() bool { return o.BufferPattern != "" || o.BufferValue != nil }
