// Package settings holds what the user says about a pipeline and about the
// runs that test it, and reads and writes that as the command's flags.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
)

// Options is what the user has said. The zero value says nothing. The public
// barrier.RunOptions is this same type under another name.
type Options struct {
	// Spec gives integer and boolean specialization constants their values, and
	// SpecFloat gives floats theirs. A key is an id in decimal, or a name.
	Spec      map[string]int64
	SpecFloat map[string]float64
	// LocalSize is the size of a workgroup, whatever the module says. If it is all 0, the module is right.
	LocalSize [3]uint32
	// Dispatch is the number of workgroups along each axis. If it is all 0, there may be any number.
	Dispatch [3]uint32
	// SubgroupSize is a power of two up to 128, or 0 for any.
	SubgroupSize uint32
	// Inputs gives push constants and other uniform scalars their values, by name.
	Inputs map[string]int64
	// Assume holds facts about those and the constants, in C's syntax. Proofs rely on them.
	Assume []string
	// MaxShared is how many bytes of Workgroup memory the devices have, or 0 for the profile's limit.
	MaxShared int64

	// The rest concerns only runs, which choose what is left out.

	// Workgroup is the one that runs.
	Workgroup *[3]uint32
	// Uniforms is the value of the scalars that Inputs does not name.
	Uniforms *int64
	// BufferPattern fills the arrays of buffers, and images, with "index" or
	// "random", or with BufferValue in "half" of their scalars or in the first
	// "few". Without a pattern, BufferValue fills them all. For "random" it is a seed.
	BufferPattern string
	BufferValue   *int64
	// Backwards lets the last invocation go first.
	Backwards bool
	// Steps is the most that one run may take.
	Steps int64
}

// The values of [Options.BufferPattern].
const (
	IndexPattern  = "index"
	RandomPattern = "random"
	HalfPattern   = "half"
	FewPattern    = "few"
)

// Set takes one setting by the name and the value of its flag. [Options.Flags] writes what it reads.
// It changes nothing if the setting is wrong, or contradicts another.
func (o *Options) Set(name, value string) error {
	changed := *o
	if err := changed.set(name, value); err != nil {
		return err
	}
	if err := changed.Check(); err != nil {
		return err
	}
	*o = changed
	return nil
}

func (o *Options) set(name, value string) error {
	number, err := strconv.ParseInt(value, 0, 64)
	switch name {
	case "spec":
		return o.setSpec(value)
	case "subgroup-size":
		if err != nil || !IsSubgroupSize(number) {
			return errors.New("want a power of two from 1 to 128")
		}
		o.SubgroupSize = uint32(number)
	case "local-size":
		size, ok := parseVector(value, [3]uint32{1, 1, 1}, 16)
		if !ok || slices.Contains(size[:], 0) {
			return errors.New("want X, X,Y or X,Y,Z, each from 1 to 65535")
		}
		o.LocalSize = size
	case "dispatch":
		count, ok := parseVector(value, [3]uint32{1, 1, 1}, 32)
		if !ok || slices.Contains(count[:], 0) {
			return errors.New("want X, X,Y or X,Y,Z, each from 1 to 4294967295")
		}
		o.Dispatch = count
	case "assume":
		if _, err := assume.Parse(value); err != nil {
			return err
		}
		o.Assume = append(slices.Clip(o.Assume), value)
	case "max-shared":
		if err != nil || number < 1 {
			return errors.New("want a positive number of bytes")
		}
		o.MaxShared = number
	case "workgroup":
		id, ok := parseVector(value, [3]uint32{}, 32)
		if !ok {
			return errors.New("want X, X,Y or X,Y,Z, each from 0 to 4294967295")
		}
		o.Workgroup = &id
	case "input":
		return o.setInput(value)
	case "uniforms":
		if err != nil {
			return errors.New("want an integer")
		}
		o.Uniforms = &number
	case "buffers":
		return o.setBuffers(value)
	case "schedule":
		if value != "forwards" && value != "backwards" {
			return errors.New("want forwards or backwards")
		}
		o.Backwards = value == "backwards"
	case "steps":
		if err != nil || number < 1 {
			return errors.New("want a positive integer")
		}
		o.Steps = number
	default:
		return fmt.Errorf("a run has no input called %q", name)
	}
	return nil
}

// Clone returns a copy that no change to o reaches.
func (o Options) Clone() Options {
	o.Spec, o.SpecFloat, o.Inputs = maps.Clone(o.Spec), maps.Clone(o.SpecFloat), maps.Clone(o.Inputs)
	o.Workgroup, o.Uniforms, o.BufferValue = clone(o.Workgroup), clone(o.Uniforms), clone(o.BufferValue)
	o.Assume = slices.Clone(o.Assume)
	return o
}

func clone[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}

// IsSubgroupSize reports whether Vulkan allows subgroups of n invocations.
func IsSubgroupSize(n int64) bool { return n > 0 && n <= 128 && n&(n-1) == 0 }

// With returns a copy of a map with one more entry, so that copies of an
// Options never share a change.
func With[M ~map[K]V, K comparable, V any](m M, key K, value V) M {
	copied := M{}
	maps.Copy(copied, m)
	copied[key] = value
	return copied
}

func without[V any](m map[string]V, key string) map[string]V {
	copied := maps.Clone(m)
	delete(copied, key)
	return copied
}

func (o *Options) setInput(text string) error {
	at := strings.LastIndexByte(text, '=')
	number, err := strconv.ParseInt(text[at+1:], 0, 64)
	if at < 1 || err != nil {
		return errors.New("want NAME=INTEGER, such as pc.width=64")
	}
	o.Inputs = With(o.Inputs, text[:at], number)
	return nil
}

func (o *Options) setSpec(text string) error {
	key, value, _ := strings.Cut(text, "=")
	if id, err := strconv.ParseUint(key, 10, 32); err == nil {
		key = strconv.FormatUint(id, 10)
	}
	integer, isInteger := parseBits(value)
	float, err := strconv.ParseFloat(value, 64)
	switch {
	case key == "" || !isInteger && err != nil:
		return errors.New("want ID=VALUE or NAME=VALUE, with a number, true or false for the value, such as 0=64")
	case isInteger:
		o.Spec, o.SpecFloat = With(o.Spec, key, integer), without(o.SpecFloat, key)
	default:
		o.Spec, o.SpecFloat = without(o.Spec, key), With(o.SpecFloat, key, float)
	}
	return nil
}

// parseBits reads a boolean, or an integer of either signedness.
func parseBits(text string) (int64, bool) {
	if text == "true" || text == "false" {
		return map[string]int64{"true": 1}[text], true
	}
	if signed, err := strconv.ParseInt(text, 0, 64); err == nil {
		return signed, true
	}
	unsigned, err := strconv.ParseUint(text, 0, 64)
	return int64(unsigned), err == nil
}

// parseVector reads X, X,Y or X,Y,Z over some defaults. Each must fit in so many bits.
func parseVector(text string, vector [3]uint32, bits int) ([3]uint32, bool) {
	for axis, part := range strings.Split(text, ",") {
		n, err := strconv.ParseUint(part, 10, bits)
		if err != nil || axis >= len(vector) {
			return vector, false
		}
		vector[axis] = uint32(n)
	}
	return vector, true
}

// Flags returns the command's flags for what is set, each as "--name=value".
func (o *Options) Flags() (flags []string) {
	add := func(format string, args ...any) { flags = append(flags, fmt.Sprintf(format, args...)) }
	for _, key := range o.SpecKeys() {
		if value, ok := o.Spec[key]; ok {
			add("--spec=%s=%d", key, value)
		} else {
			add("--spec=%s=%g", key, o.SpecFloat[key])
		}
	}
	if o.LocalSize != [3]uint32{} {
		add("--local-size=%d,%d,%d", o.LocalSize[0], o.LocalSize[1], o.LocalSize[2])
	}
	if o.Dispatch != [3]uint32{} {
		add("--dispatch=%d,%d,%d", o.Dispatch[0], o.Dispatch[1], o.Dispatch[2])
	}
	if o.SubgroupSize != 0 {
		add("--subgroup-size=%d", o.SubgroupSize)
	}
	if o.MaxShared != 0 {
		add("--max-shared=%d", o.MaxShared)
	}
	if o.Workgroup != nil {
		add("--workgroup=%d,%d,%d", o.Workgroup[0], o.Workgroup[1], o.Workgroup[2])
	}
	if o.Uniforms != nil {
		add("--uniforms=%d", *o.Uniforms)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Inputs)) {
		add("--input=%s=%d", name, o.Inputs[name])
	}
	for _, fact := range o.Assume {
		add("--assume=%s", fact)
	}
	switch {
	case takesValue(o.BufferPattern) && o.BufferValue != nil:
		add("--buffers=%s:%s", o.BufferPattern, formatFill(*o.BufferValue))
	case o.BufferPattern != "":
		add("--buffers=%s", o.BufferPattern)
	case o.BufferValue != nil:
		add("--buffers=%s", formatFill(*o.BufferValue))
	}
	if o.Backwards {
		add("--schedule=backwards")
	}
	if o.Steps != 0 {
		add("--steps=%d", o.Steps)
	}
	return flags
}

// SpecKeys returns those of Spec and SpecFloat, with ids in rising order.
func (o *Options) SpecKeys() []string {
	if len(o.Spec)+len(o.SpecFloat) == 0 {
		return nil
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(o.Spec)), maps.Keys(o.SpecFloat))
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return slices.Compact(keys)
}
