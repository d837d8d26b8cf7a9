package project

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/spelling"
)

// An Error is a mistake at a line of a project file.
type Error struct {
	Path string
	Remark
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

// A value is one of a document, with where it stands. Its methods check its type.
type value struct {
	decoded any // as the TOML library gives it
	name    string
	place   place
	line    int
	lines   map[place]int
}

func (v value) errorf(format string, args ...any) error {
	return &Error{Remark: Remark{v.line, fmt.Sprintf(format, args...)}}
}

// check names the key in an error about its value.
func (v value) check(err error) error {
	if err != nil {
		return v.errorf("%s: %v", v.name, err)
	}
	return nil
}

func (v value) want(what string) error { return v.errorf("%s must be %s", v.name, what) }

func (v value) child(decoded any, name string, at place) value {
	return value{decoded, name, at, cmp.Or(v.lines[at], v.line), v.lines}
}

func (v value) text() (string, error) {
	text, ok := v.decoded.(string)
	if !ok {
		return "", v.want("a string")
	}
	return text, nil
}

func (v value) integer() (string, error) {
	n, ok := v.decoded.(int64)
	if !ok {
		return "", v.want("an integer")
	}
	return strconv.FormatInt(n, 10), nil
}

func (v value) boolean() (string, error) {
	b, ok := v.decoded.(bool)
	if !ok {
		return "", v.want("true or false")
	}
	return strconv.FormatBool(b), nil
}

func (v value) textOrInteger() (string, error) {
	if n, err := v.integer(); err == nil {
		return n, nil
	}
	if text, err := v.text(); err == nil {
		return text, nil
	}
	return "", v.want("a string or an integer")
}

func (v value) number() (string, error) {
	switch n := v.decoded.(type) {
	case int64, bool, float64:
		return fmt.Sprint(n), nil
	}
	return "", v.want("a number, true or false")
}

// vector reads 64, [8, 8] or "8,8".
func (v value) vector() (string, error) {
	if text, err := v.text(); err == nil {
		return text, nil
	}
	parts, err := each(v, value.integer)
	if err != nil || parts == nil {
		return "", v.want("an integer, or an array of up to three")
	}
	return strings.Join(parts, ","), nil
}

// elements returns those of an array. Any other value stands for an array of just that.
func (v value) elements() (all []value) {
	array, ok := v.decoded.([]any)
	if !ok {
		return []value{v}
	}
	for i, element := range array {
		all = append(all, v.child(element, v.name, v.place.index(i)))
	}
	return all
}

func each(v value, read func(value) (string, error)) (all []string, err error) {
	for _, element := range v.elements() {
		text, err := read(element)
		if err != nil {
			return nil, err
		}
		all = append(all, text)
	}
	return all, nil
}

// entries returns those of a table, in the order of the file.
func (v value) entries() (all []value, err error) {
	table, ok := v.decoded.(map[string]any)
	if !ok {
		return nil, v.want("a table")
	}
	for name, decoded := range table {
		all = append(all, v.child(decoded, name, v.place.key(name)))
	}
	slices.SortFunc(all, func(a, b value) int { return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.name, b.name)) })
	return all, nil
}

// keys holds how to read each key that a table may have.
type keys map[string]func(value) error

func (v value) readTable(known keys) error {
	entries, err := v.entries()
	for i := 0; err == nil && i < len(entries); i++ {
		if read := known[entries[i].name]; read != nil {
			err = read(entries[i])
		} else {
			err = entries[i].errorf("unknown key %q here; the nearest is %s", entries[i].name, known.nearest(entries[i].name))
		}
	}
	return err
}

func (k keys) nearest(to string) string {
	byDistance := func(a, b string) int { return cmp.Compare(spelling.Distance(to, a), spelling.Distance(to, b)) }
	return slices.MinFunc(slices.Sorted(maps.Keys(k)), byDistance)
}
