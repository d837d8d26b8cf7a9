package races

import (
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// Options pins what would otherwise be chosen. The zero value pins nothing.
// Its fields stay unexported because the public barrier.RunOptions is this
// same type under another name.
type Options struct {
	spec         map[uint32]interp.Constant
	subgroupSize uint32
	workgroup    *[3]uint32
	uniforms     *int64
	inputs       map[string]int64
	fill         *interp.Fill
	steps        int64 // for one run
}

// defaultSteps is about half a second's worth.
const defaultSteps = 50_000_000

var fillNames = [...]string{interp.FillIndex: "index", interp.FillRandom: "random"}

// Set pins one input by its flag. [Options.Flags] writes what it reads.
func (o *Options) Set(name, value string) error {
	number, err := strconv.ParseInt(value, 0, 64)
	switch name {
	case "spec":
		return o.setSpec(value)
	case "subgroup-size":
		if err != nil || number > 128 || bits.OnesCount64(uint64(number)) != 1 || number < 0 {
			return errors.New("want a power of two from 1 to 128")
		}
		o.subgroupSize = uint32(number)
	case "workgroup":
		return o.setWorkgroup(value)
	case "input":
		at := strings.LastIndexByte(value, '=')
		if number, err = strconv.ParseInt(value[at+1:], 0, 64); at < 1 || err != nil {
			return errors.New("want NAME=INTEGER, such as pc.width=64")
		}
		o.inputs = with(o.inputs, value[:at], number)
	case "uniforms":
		if err != nil {
			return errors.New("want an integer")
		}
		o.uniforms = &number
	case "buffers":
		o.fill = &interp.Fill{Kind: interp.FillConstant, Value: number}
		if kind := slices.Index(fillNames[:], value); kind >= 0 {
			o.fill.Kind = interp.FillKind(kind)
		} else if err != nil {
			return errors.New("want index, random or an integer")
		}
	case "steps":
		if err != nil || number < 1 {
			return errors.New("want a positive integer")
		}
		o.steps = number
	default:
		return fmt.Errorf("a run has no input called %q", name)
	}
	return nil
}

// with returns a copy of a map with one more entry, so that copies of an
// Options never share a change.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	copied := map[K]V{}
	maps.Copy(copied, m)
	copied[key] = value
	return copied
}

func (o *Options) setSpec(text string) error {
	idText, value, _ := strings.Cut(text, "=")
	id, err := strconv.ParseUint(idText, 10, 32)
	var c interp.Constant
	if signed, e := strconv.ParseInt(value, 0, 64); e == nil {
		c = interp.Constant{Int: uint64(signed), Float: float64(signed)}
	} else if unsigned, e := strconv.ParseUint(value, 0, 64); e == nil {
		c = interp.Constant{Int: unsigned, Float: float64(unsigned)}
	} else if float, e := strconv.ParseFloat(value, 64); e == nil {
		c = interp.Constant{Int: uint64(int64(float)), Float: float}
	} else if value == "true" {
		c = interp.Constant{Int: 1, Float: 1}
	} else if value != "false" {
		err = e
	}
	if err != nil {
		return errors.New("want ID=VALUE, with a number, true or false for the value, such as 0=64")
	}
	o.spec = with(o.spec, uint32(id), c)
	return nil
}

func (o *Options) setWorkgroup(text string) error {
	var id [3]uint32
	for axis, part := range strings.Split(text, ",") {
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil || axis >= len(id) {
			return errors.New("want X, X,Y or X,Y,Z, each below 65536")
		}
		id[axis] = uint32(n)
	}
	o.workgroup = &id
	return nil
}

// Flags returns the command's flags for what is pinned, each as "--name=value".
func (o *Options) Flags() (flags []string) {
	add := func(format string, args ...any) { flags = append(flags, fmt.Sprintf(format, args...)) }
	for _, id := range slices.Sorted(maps.Keys(o.spec)) {
		if c := o.spec[id]; float64(int64(c.Int)) == c.Float {
			add("--spec=%d=%d", id, int64(c.Int))
		} else if float64(c.Int) == c.Float {
			add("--spec=%d=%d", id, c.Int)
		} else {
			add("--spec=%d=%g", id, c.Float)
		}
	}
	if o.subgroupSize != 0 {
		add("--subgroup-size=%d", o.subgroupSize)
	}
	if o.workgroup != nil {
		add("--workgroup=%d,%d,%d", o.workgroup[0], o.workgroup[1], o.workgroup[2])
	}
	if o.uniforms != nil {
		add("--uniforms=%d", *o.uniforms)
	}
	for _, name := range slices.Sorted(maps.Keys(o.inputs)) {
		add("--input=%s=%d", name, o.inputs[name])
	}
	if o.fill != nil && o.fill.Kind == interp.FillConstant {
		add("--buffers=%d", o.fill.Value)
	} else if o.fill != nil {
		add("--buffers=%s", fillNames[o.fill.Kind])
	}
	if o.steps != 0 {
		add("--steps=%d", o.steps)
	}
	return flags
}
