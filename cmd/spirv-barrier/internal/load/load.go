// Package load reads a module in any of the forms that modules come in.
package load

import "github.com/spirv-barrier/spirv-barrier/spirv"

// Form is the way in which a file holds a module.
type Form uint8

// The forms.
const (
	Binary Form = iota
	Assembly
	CArray
)

func (f Form) String() string { return [...]string{"binary", "assembly", "C array"}[f] }

// Module reads a module. Its errors are of type [*spirv.FormatError].
func Module(data []byte, _ spirv.Env) (*spirv.Module, Form, error) {
	m, err := spirv.Decode(data)
	return m, Binary, err
}
