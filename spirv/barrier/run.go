package barrier

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/races"

// RunOptions pins inputs of the runs that look for races. The zero value lets
// the search choose them all.
type RunOptions races.Options

// Set pins one input, by the name and the value of its flag:
//
//	spec           ID=VALUE    a specialization constant
//	subgroup-size  N           a power of two up to 128
//	workgroup      X[,Y[,Z]]   which workgroup runs
//	input          NAME=N      a push constant or another uniform scalar
//	uniforms       N           all the others
//	buffers        FILL        index, random or a number
//	steps          N           the most that one run may take
func (o *RunOptions) Set(name, value string) error {
	return (*races.Options)(o).Set(name, value)
}
