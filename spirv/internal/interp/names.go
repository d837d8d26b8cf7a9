package interp

import (
	"fmt"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Name returns the variable at an address and the element, as source code
// would write them: "tile" and "[3].x".
func (r *Run) Name(a Address) (variable, element string) {
	o := r.object(a)
	switch {
	case o.name != "":
		return o.name, fmt.Sprintf("+%d", a.offset())
	case o.class == spirv.ImageMemory:
		variable = r.p.Label(o.variable.Result())
		if number := int(a.offset() / texelBytes); number < len(r.texels) {
			c := r.texels[number].coordinates
			element = fmt.Sprintf("[%d, %d, %d]", c[0], c[1], c[2])
		}
		return variable, strings.Replace(element, ", 0]", "]", 1)
	}
	indexes, _ := o.shape.Locate(a.offset())
	if _, typ, _ := program.Pointee(o.variable); memory.IsDescriptor(o.storage) && typ.Op() != grammar.OpTypeStruct {
		indexes = append([]int{o.descriptor}, indexes...)
	}
	return memory.Name(r.p, o.variable, indexes)
}
