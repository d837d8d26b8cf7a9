package batch

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Size is a number of bytes.
type Size int64

// unitLetters are the multiples of a byte, each 1024 times the last.
const unitLetters = "KMG"

// ParseSize reads a size such as 4096, 64K, 10MB or 1GiB. Every unit is a
// power of 1024.
func ParseSize(text string) (Size, error) {
	digits, shift := strings.TrimSuffix(strings.ToUpper(text), "B"), 0
	for i, letter := range unitLetters {
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(digits, "I"), string(letter)); ok {
			digits, shift = rest, 10*(i+1)
			break
		}
	}
	n, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 64)
	if err != nil || n < 1 || n >= math.MaxInt64>>shift {
		return 0, fmt.Errorf("%q is no size: use a whole number above 0, such as 4096, 64K or 1GiB", text)
	}
	return Size(n << shift), nil
}

// String uses the largest unit that is exact.
func (s Size) String() string {
	unit := "bytes"
	for _, letter := range unitLetters {
		if s%1024 == 0 {
			s, unit = s/1024, string(letter)+"iB"
		}
	}
	return fmt.Sprintf("%d %s", int64(s), unit)
}
