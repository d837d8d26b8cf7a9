package barrier

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func (c call) readSPIRV() (Sync, error) {
	n := len(c.args)
	if n == 4 || n == 6 { // numbers, then names, as Describe writes them
		numbers, errNumbers := call{c.name, c.args[:n/2]}.readSPIRV()
		names, errNames := call{c.name, c.args[n/2:]}.readSPIRV()
		if errNumbers == nil && errNames == nil && numbers == names {
			return numbers, nil
		}
	}
	fence := c.name == "M" || c.name == "OpMemoryBarrier" || c.name == "" && n == 2
	if fence && n != 2 || !fence && n != 3 {
		return Sync{}, fmt.Errorf("a barrier has three operands, as in 2/2/264, and a fence two, as in 1/72; this has %d", n)
	}
	return readOperands(fence, c.args, scopeOperand, semanticsOperand)
}

func (c call) readGLSL() (Sync, error) {
	fence, want := c.name == "memoryBarrier", 4
	if fence {
		want = 3
	}
	if len(c.args) != want {
		return Sync{}, fmt.Errorf("%s takes %d arguments, ending with storage classes and semantics; this has %d", c.name, want, len(c.args))
	}
	return readOperands(fence, c.args, numberOr("scope", glslScopes[:]), numberOr("semantics", glslSemantics[:]))
}

// readOperands reads the scopes, and takes all that follows them for semantics.
func readOperands(fence bool, args [][]string, scope func(string) (spirv.Scope, error), bits func(string) (spirv.Semantics, error)) (s Sync, err error) {
	scopes := []*spirv.Scope{&s.Execution, &s.Memory}
	if s.Fence = fence; fence {
		scopes = scopes[1:]
	}
	for i, to := range scopes {
		if *to, err = scope(strings.Join(args[i], "|")); err != nil {
			return Sync{}, err
		}
		if *to > spirv.ShaderCall {
			return Sync{}, fmt.Errorf("%d is not a scope: they run from 0 to %d", *to, spirv.ShaderCall)
		}
	}
	for _, word := range slices.Concat(args[len(scopes):]...) {
		bit, err := bits(word)
		if err != nil {
			return Sync{}, err
		}
		s.Semantics |= bit
	}
	return s, nil
}

func scopeOperand(word string) (spirv.Scope, error) {
	value, err := enumerantOperand(grammar.KindScope, "scope", word, scopeNames())
	return spirv.Scope(value), err
}

func semanticsOperand(word string) (spirv.Semantics, error) {
	names := []string{"None"}
	for bit := spirv.Acquire; bit <= spirv.Volatile; bit <<= 1 {
		if e, assigned := grammar.KindMemorySemantics.Enumerant(uint32(bit)); assigned {
			names = append(names, e.Name)
		}
	}
	value, err := enumerantOperand(grammar.KindMemorySemantics, "semantics", word, names)
	return spirv.Semantics(value), err
}

func scopeNames() (names []string) {
	for scope := range spirv.ShaderCall + 1 {
		names = append(names, scope.String())
	}
	return names
}

// enumerantOperand reads a number, a name, or an id such as %uint_264.
func enumerantOperand(kind grammar.Kind, what, word string, names []string) (uint32, error) {
	if strings.HasPrefix(word, "%") {
		parts := strings.Split(word, "_")
		if len(parts) < 2 || parts[0] != "%uint" && parts[0] != "%int" {
			return 0, fmt.Errorf("%q is an id, not a value: write the constant's value, or list the module", word)
		}
		word = parts[1]
	}
	if value, found := kind.Lookup(word); found {
		return value, nil
	}
	if isNumeral(word) {
		return readNumeral(word)
	}
	return 0, unknownName(what, word, names)
}

func numberOr[T ~uint32](what string, table []named[T]) func(string) (T, error) {
	return func(word string) (T, error) {
		if isNumeral(word) {
			value, err := readNumeral(word)
			return T(value), err
		}
		return lookUp(what, word, table)
	}
}

func isNumeral(word string) bool { return strings.IndexAny(word, "-0123456789") == 0 }

func readNumeral(word string) (uint32, error) {
	digits, base := strings.TrimSuffix(strings.ToLower(word), "u"), 10
	if hex, found := strings.CutPrefix(digits, "0x"); found {
		digits, base = hex, 16
	}
	value, err := strconv.ParseUint(digits, base, 32)
	if err != nil {
		return 0, fmt.Errorf("%q is not an unsigned 32-bit number", word)
	}
	return uint32(value), nil
}

func (c call) readMSL() (Sync, error) {
	if len(c.args) == 0 {
		return Sync{}, fmt.Errorf("%s needs its flags, as in %[1]s(mem_flags::mem_threadgroup)", c.name)
	}
	flags, fence := slices.Concat(c.args...), c.name == "atomic_thread_fence"
	if fence {
		flags = c.args[0]
	}
	var classes spirv.Semantics
	for _, word := range flags {
		class, err := lookUp("flag", word, slices.Concat(mslFlags[:], mslStageFlags[:]))
		if err != nil {
			return Sync{}, err
		}
		classes |= class
	}
	switch {
	case c.name == "simdgroup_barrier":
		return mslBarrier(spirv.Subgroup, classes), nil
	case !fence:
		return mslBarrier(spirv.Workgroup, classes), nil
	case len(c.args) < 2 || len(c.args) > 3:
		return Sync{}, errors.New("atomic_thread_fence takes flags, an order and perhaps a scope")
	}
	order, err := lookUp("order", strings.Join(c.args[1], "|"), mslOrders[:])
	s := Sync{Fence: true, Memory: spirv.Device, Semantics: order | classes}
	if err == nil && len(c.args) == 3 {
		s.Memory, err = lookUp("scope", strings.Join(c.args[2], "|"), mslScopes[:])
	}
	return s, err
}
