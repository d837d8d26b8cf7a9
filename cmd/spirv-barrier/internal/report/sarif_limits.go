package report

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// The limits of GitHub's code scanning. Several runs are no way around them, as
// it refuses two of one category, and a result that moved to another would be a new alert.
const (
	maxResults          = 25_000
	maxRelatedLocations = 99        // It shows 100 locations, and refuses more than 1,000.
	maxCompressedBytes  = 9_500_000 // 10 MB, less room for the rules and for another compressor.
)

// A gravity says which results give way first.
type gravity int

const (
	gravityNote gravity = iota
	gravityWarning
	gravityError
	gravityFailure // Without this result, a file that was never checked would read as clean.
	gravities
)

var gravityNouns = [gravities]string{"note", "warning", "error", "unreadable file"}

func gravityOf(severity validate.Severity) gravity {
	switch severity {
	case validate.SeverityError:
		return gravityError
	case validate.SeverityWarning:
		return gravityWarning
	}
	return gravityNote
}

// A shortlist keeps the gravest results of a run, and the earliest among equals.
type shortlist struct {
	kept    [gravities][]encodedResult
	omitted [gravities]int
	added   int
}

type encodedResult struct {
	order int
	text  []byte
}

func (l *shortlist) len() (n int) {
	for _, results := range l.kept {
		n += len(results)
	}
	return n
}

func (l *shortlist) add(g gravity, text []byte) {
	l.kept[g] = append(l.kept[g], encodedResult{l.added, text})
	l.added++
	l.shorten(maxResults)
}

func (l *shortlist) shorten(length int) {
	for g, results := range l.kept {
		excess := min(max(l.len()-length, 0), len(results))
		l.kept[g] = slices.Delete(results, len(results)-excess, len(results))
		l.omitted[g] += excess
	}
}

// fitUpload shortens the list until it compresses to an upload's size.
func (l *shortlist) fitUpload() {
	var plain byteCounter
	l.write(&plain)
	if plain <= maxCompressedBytes {
		return
	}
	for size := l.compressedSize(); size > maxCompressedBytes; size = l.compressedSize() {
		const margin = 0.98 // Results differ in size, and each try compresses them all.
		l.shorten(int(margin * float64(l.len()) * maxCompressedBytes / float64(size)))
	}
}

func (l *shortlist) compressedSize() (size byteCounter) {
	compressor := gzip.NewWriter(&size)
	l.write(compressor)
	_ = compressor.Close() // Counting cannot fail.
	return size
}

type byteCounter int64

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

// write writes the elements of the array of results, in the order in which they came.
func (l *shortlist) write(w io.Writer) {
	results := slices.Concat(l.kept[:]...)
	slices.SortFunc(results, func(a, b encodedResult) int { return cmp.Compare(a.order, b.order) })
	separator := ""
	for _, result := range results {
		fmt.Fprintf(w, "%s\n%s", separator, result.text)
		separator = ","
	}
}

// omission says what was left out, or is empty.
func (l *shortlist) omission() string {
	var counts []string
	for g, n := range slices.Backward(l.omitted[:]) {
		if n > 0 {
			counts = append(counts, Count(n, gravityNouns[g]))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return fmt.Sprintf("to keep within GitHub's limits, the SARIF has the gravest %d of %d results and leaves out %s; "+
		"--format json lists them all", l.len(), l.added, strings.Join(counts, ", "))
}
