package memory

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Matrix is the load or the store of a cooperative matrix. All invocations of
// its scope make it together, and the driver decides who touches which element.
type Matrix struct {
	Type            spirv.Inst
	Scope           spirv.Scope
	Pointer, Stride spirv.Inst
	// It covers Lines rows or columns of LineBytes each, which start a Stride of the pointer's elements apart.
	Lines, LineBytes int64
	ColumnMajor      bool
}

// MatrixPointer returns the one through which an instruction loads or stores a matrix, if it does.
func MatrixPointer(in spirv.Inst) (pointer spirv.Inst, writes bool) {
	switch in.Op() {
	case grammar.OpCooperativeMatrixLoadKHR, grammar.OpCooperativeMatrixLoadNV, grammar.OpCooperativeMatrixLoadTensorNV:
		return in.Def(2), false
	case grammar.OpCooperativeMatrixStoreKHR, grammar.OpCooperativeMatrixStoreNV, grammar.OpCooperativeMatrixStoreTensorNV:
		return in.Def(0), true
	}
	return pointer, false
}

// MatrixAccess describes an instruction, if it is such a load or store and its shape is known.
func MatrixAccess(constants *fold.Constants, in spirv.Inst) (m Matrix, ok bool) {
	var layout spirv.Inst
	switch in.Op() {
	case grammar.OpCooperativeMatrixLoadKHR:
		m.Type, m.Pointer, layout, m.Stride = in.Type(), in.Def(2), in.Def(3), in.Def(4)
	case grammar.OpCooperativeMatrixStoreKHR:
		m.Type, m.Pointer, layout, m.Stride = in.Def(1).Type(), in.Def(0), in.Def(2), in.Def(3)
	case grammar.OpCooperativeMatrixLoadNV:
		m.Type, m.Pointer, m.Stride, layout = in.Type(), in.Def(2), in.Def(3), in.Def(4)
	case grammar.OpCooperativeMatrixStoreNV:
		m.Type, m.Pointer, m.Stride, layout = in.Def(1).Type(), in.Def(0), in.Def(2), in.Def(3)
	}
	if !view.IsMatrix(m.Type) || !m.Stride.Exists() {
		return m, false
	}
	const longest = 1 << 12
	ok = true
	number := func(def spirv.Inst, most uint64) int64 {
		value := constants.Of(def)
		ok = ok && value.Unknown == 0 && value.Bits <= most
		return int64(value.Bits)
	}
	typ := view.MatrixType(m.Type)
	m.Scope, m.ColumnMajor = spirv.Scope(number(typ.Scope(), uint64(spirv.Subgroup))), number(layout, 1) == 1
	lines, length := number(typ.Rows(), longest), number(typ.Columns(), longest)
	if m.ColumnMajor {
		lines, length = length, lines
	}
	m.Lines, m.LineBytes = lines, (length*int64(typ.Component().Arg(1))+7)/8
	return m, ok && m.Scope >= spirv.Workgroup && m.Lines*m.LineBytes > 0
}

// Callbacks returns the functions that an instruction other than a call is given, to run for the elements of a matrix.
func Callbacks(p *program.Program, in spirv.Inst) (functions []program.FuncID) {
	if !onMatrices(in.Op()) {
		return nil
	}
	// Words that the grammar does not know may name one too.
	for o := range in.Operands() {
		for arg := o.Arg; arg < o.Arg+o.Len && (o.Kind == grammar.KindIdRef || o.Kind == spirv.Opaque); arg++ {
			if f := p.Func(in.ID(arg)); f != program.NoFunc {
				functions = append(functions, f)
			}
		}
	}
	return functions
}

// Gathers reports whether an instruction other than a barrier has to be reached by the whole workgroup together.
func Gathers(constants *fold.Constants, in spirv.Inst) bool {
	op := in.Op()
	if op == grammar.OpSetMeshOutputsEXT || op == grammar.OpEmitMeshTasksEXT {
		return true
	}
	if !onMatrices(op) || strings.Contains(op.String(), "Length") {
		return false
	}
	typ := in.Type()
	if !op.HasType() { // a store
		typ = in.Def(1).Type()
	}
	return isWorkgroupMatrix(constants, typ)
}

// FillsEvenly reports whether an instruction gives a matrix of Workgroup scope whose elements are all equal.
func FillsEvenly(constants *fold.Constants, in spirv.Inst) bool {
	const reduceArg, rowsAndColumns = 3, 3
	return in.Op() == grammar.OpCooperativeMatrixReduceNV && in.Arg(reduceArg) == rowsAndColumns &&
		isWorkgroupMatrix(constants, in.Type())
}

func isWorkgroupMatrix(constants *fold.Constants, typ spirv.Inst) bool {
	return view.IsMatrix(typ) && spirv.Scope(constants.Of(view.MatrixType(typ).Scope()).Bits) == spirv.Workgroup
}

// HasMatrices reports whether a module may have cooperative ones.
func HasMatrices(p *program.Program) bool {
	return p.Has(grammar.CapabilityCooperativeMatrixKHR) || p.Has(grammar.CapabilityCooperativeMatrixNV)
}

// HasWorkgroupMatrices reports whether it has any of Workgroup scope.
func HasWorkgroupMatrices(p *program.Program, constants *fold.Constants) bool {
	for at := spirv.Index(0); HasMatrices(p) && at < p.Globals; at++ {
		if isWorkgroupMatrix(constants, p.Inst(at)) {
			return true
		}
	}
	return false
}

// PicksElement reports whether an instruction takes an element of a cooperative matrix, or points to one.
func PicksElement(in spirv.Inst) bool {
	var typ spirv.Inst
	var index func(arg int) uint64
	switch in.Op() {
	case grammar.OpCompositeExtract:
		typ, index = in.Def(2).Type(), func(arg int) uint64 { return uint64(in.Arg(arg)) }
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		_, typ, _ = program.Pointee(view.Chain(in).Base())
		index = func(arg int) uint64 {
			n, _ := in.Def(arg).Uint()
			return n
		}
	default:
		return false
	}
	for arg := 3; arg < len(in.Args()); arg++ {
		switch {
		case view.IsMatrix(typ):
			return true
		case typ.Op() == grammar.OpTypeStruct:
			typ = typ.Def(1 + int(uint16(index(arg))))
		default:
			typ = typ.Def(1)
		}
	}
	return false
}

func onMatrices(op grammar.Op) bool {
	return op >= grammar.OpCooperativeMatrixLoadKHR && strings.HasPrefix(op.String(), "OpCooperativeMatrix")
}

// AppendOwn is [Table.Append] for a caller that goes into an instruction's [Callbacks] itself.
func (t *Table) AppendOwn(list []Access, in spirv.Inst) []Access {
	switch pointer, writes := MatrixPointer(in); {
	case writes:
		return t.pointer(list, pointer, Write|operandModes(in))
	case pointer.Exists():
		return t.pointer(list, pointer, Read|operandModes(in))
	case onMatrices(in.Op()), describesTensor(in.Op()):
		return list
	}
	return t.Append(list, in)
}

// describesTensor reports whether an instruction makes a tensor's layout or view, which is a plain value.
func describesTensor(op grammar.Op) bool {
	return op >= grammar.OpCreateTensorLayoutNV && op <= grammar.OpTensorLayoutSetBlockSizeNV && strings.Contains(op.String(), "Tensor")
}
