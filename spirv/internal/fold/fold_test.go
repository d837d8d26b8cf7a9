package fold_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

func index(t *testing.T, data []byte) *program.Program {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return program.New(m)
}

// shader assembles a compute shader, in which some types are declared.
func shader(t *testing.T, decorations, declarations, body string) []byte {
	t.Helper()
	return judge.Assemble(t, `OpCapability Shader
		OpCapability Int64
		%glsl = OpExtInstImport "GLSL.std.450"
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main"
		OpExecutionMode %main LocalSize 1 1 1
		`+decorations+`
		%void = OpTypeVoid
		%signature = OpTypeFunction %void
		%bool = OpTypeBool
		%uint = OpTypeInt 32 0
		%int = OpTypeInt 32 1
		%ulong = OpTypeInt 64 0
		%float = OpTypeFloat 32
		%pair = OpTypeVector %uint 2
		%to_bool = OpTypePointer Private %bool
		%to_uint = OpTypePointer Private %uint
		%to_int = OpTypePointer Private %int
		%to_float = OpTypePointer Private %float
		%out_bool = OpVariable %to_bool Private
		%out_uint = OpVariable %to_uint Private
		%out_int = OpVariable %to_int Private
		%out_float = OpVariable %to_float Private
		`+declarations+`
		%main = OpFunction %void None %signature
		%entry = OpLabel
		`+body+`
		OpReturn
		OpFunctionEnd`, "spv1.3")
}

// stored returns the value of each store. spirv-opt keeps those in order, though it renumbers what it folds.
func stored(p *program.Program) (values []spirv.Inst) {
	for in := range p.All() {
		if in.Op() == grammar.OpStore {
			values = append(values, in.Def(1))
		}
	}
	return values
}

// literal reads what spirv-opt has folded, if it has.
func literal(in spirv.Inst) (bits uint64, folded bool) {
	switch in.Op() {
	case grammar.OpConstant:
		return uint64(in.Arg(2)), true
	case grammar.OpConstantTrue:
		return 1, true
	}
	return 0, in.Op() == grammar.OpConstantFalse || in.Op() == grammar.OpConstantNull
}

func someWord(r *rand.Rand) uint32 {
	return [...]uint32{0, 1, r.Uint32N(32), r.Uint32N(32), -r.Uint32N(32), 1 << 31, r.Uint32()}[r.IntN(7)]
}

// specOperations has a result's type, then the operands, where a type stands for any earlier constant of it.
// SMod is left out, because spirv-opt 2026.4 makes -2 of 4 mod -2.
var specOperations = []string{
	"uint IAdd uint uint", "uint ISub uint uint", "uint IMul uint uint", "uint UDiv uint uint", "uint UMod uint uint",
	"uint SDiv uint uint", "uint SRem uint uint", "uint SNegate uint", "uint Not uint",
	"uint ShiftLeftLogical uint uint", "uint ShiftRightLogical uint uint", "uint ShiftRightArithmetic uint uint",
	"uint BitwiseAnd uint uint", "uint BitwiseOr uint uint", "uint BitwiseXor uint uint", "uint Select bool uint uint",
	"bool IEqual uint uint", "bool INotEqual uint uint",
	"bool ULessThan uint uint", "bool ULessThanEqual uint uint",
	"bool UGreaterThan uint uint", "bool UGreaterThanEqual uint uint",
	"bool SLessThan uint uint", "bool SLessThanEqual uint uint",
	"bool SGreaterThan uint uint", "bool SGreaterThanEqual uint uint",
	"bool LogicalAnd bool bool", "bool LogicalOr bool bool", "bool LogicalNot bool",
	"bool LogicalEqual bool bool", "bool LogicalNotEqual bool bool",
	"pair IAdd pair pair", "pair IMul pair pair", "pair VectorShuffle pair pair 3 0",
	"pair CompositeInsert uint pair 1", "uint CompositeExtract pair 0", "uint CompositeExtract pair 1",
}

// specConstants is a random module's text, in the making.
type specConstants struct {
	random                          *rand.Rand
	decorations, declarations, body strings.Builder
	byType                          map[string][]string
	operations                      []string // of each store

	spec  fold.Specialization
	flags []string // the same for spirv-opt
}

func (s *specConstants) declare(typ, operation, text string) (id string) {
	id = fmt.Sprintf("%%%s%d", typ, len(s.byType[typ]))
	fmt.Fprintf(&s.declarations, "%s = %s\n", id, text)
	s.byType[typ] = append(s.byType[typ], id)
	if typ != "pair" {
		s.operations = append(s.operations, operation)
		fmt.Fprintf(&s.body, "OpStore %%out_%s %s\n", typ, id)
	}
	return id
}

func (s *specConstants) pick(typ string) string {
	return s.byType[typ][s.random.IntN(len(s.byType[typ]))]
}

// addInputs leaves a third of the constants at their defaults.
func (s *specConstants) addInputs(count uint32) {
	for specID := range count {
		value := someWord(s.random)
		typ, text, given := "uint", fmt.Sprint("OpSpecConstant %uint ", someWord(s.random)), fmt.Sprint(value)
		if specID%4 == 3 {
			value %= 2
			typ, text, given = "bool", "OpSpecConstantTrue %bool", fmt.Sprint(value == 1)
		}
		fmt.Fprintf(&s.decorations, "OpDecorate %s SpecId %d\n", s.declare(typ, "input", text), specID)
		if specID%3 != 0 {
			s.spec[specID] = fold.Number{Int: uint64(value)}
			s.flags = append(s.flags, fmt.Sprintf("%d:%s", specID, given))
		}
	}
	for range count / 4 {
		s.declare("pair", "", "OpSpecConstantComposite %pair "+s.pick("uint")+" "+s.pick("uint"))
	}
}

func (s *specConstants) addOperation(operation string) {
	words := strings.Fields(operation)
	for i := 2; i < len(words); i++ {
		if s.byType[words[i]] != nil {
			words[i] = s.pick(words[i])
		}
	}
	s.declare(words[0], operation, "OpSpecConstantOp %"+strings.Join(words, " "))
}

func TestConstantsAreThoseThatSpirvOptFreezes(t *testing.T) {
	judge.NeedPinned(t)
	compared := map[string]int{}
	for seed := range uint64(12) {
		s := specConstants{random: rand.New(rand.NewPCG(seed, 0)), byType: map[string][]string{}}
		s.spec = fold.Specialization{}
		s.addInputs(96)
		for i := range 5 * len(specOperations) {
			s.addOperation(specOperations[i%len(specOperations)])
		}
		data := shader(t, s.decorations.String(), s.declarations.String(), s.body.String())
		frozen := stored(index(t, judge.Optimize(t, data, "--set-spec-const-default-value", strings.Join(s.flags, " "),
			"--freeze-spec-const", "--fold-spec-const-op-composite")))
		p := index(t, data)
		constants := fold.New(p, s.spec)
		for i, def := range stored(p) {
			got := constants.Of(def)
			want, folded := literal(frozen[i])
			if got.Unknown != 0 || !folded { // spirv-opt gives undefined results a value.
				continue
			}
			compared[s.operations[i]]++
			if got.Bits != want {
				t.Errorf("seed %d, %v (%s): got %#x, want %#x", seed, def.Result(), s.operations[i], got.Bits, want)
			}
		}
	}
	for _, operation := range specOperations {
		if !strings.HasPrefix(operation, "pair") && compared[operation] < 10 {
			t.Errorf("%s was compared only %d times", operation, compared[operation])
		}
	}
}

// The operations that no specialization constant of a shader can have, in the form of specOperations.
var otherOperations = []string{
	"float OpFAdd float float", "float OpFSub float float", "float OpFMul float float", "float OpFDiv float float",
	"float OpFNegate float", "float OpConvertUToF uint", "float OpConvertSToF int",
	"uint OpConvertFToU float", "int OpConvertFToS float",
	"bool OpFOrdEqual float float", "bool OpFUnordEqual float float",
	"bool OpFOrdNotEqual float float", "bool OpFUnordNotEqual float float",
	"bool OpFOrdLessThan float float", "bool OpFUnordLessThan float float",
	"bool OpFOrdGreaterThan float float", "bool OpFUnordGreaterThan float float",
	"bool OpFOrdLessThanEqual float float", "bool OpFUnordLessThanEqual float float",
	"bool OpFOrdGreaterThanEqual float float", "bool OpFUnordGreaterThanEqual float float",
	"uint UMin uint uint", "uint UMax uint uint", "int SMin int int", "int SMax int int",
	"uint UClamp uint uint uint", "int SClamp int int int",
	"float FMin float float", "float FMax float float", "float FClamp float float float", "float Sqrt float",
}

func TestOperationsComputeWhatSpirvOptFolds(t *testing.T) {
	judge.NeedPinned(t)
	const samples = 60
	r := rand.New(rand.NewPCG(1, 0))
	var declarations, body strings.Builder
	var inputs []fold.Operands
	for n := range samples * len(otherOperations) {
		words := strings.Fields(otherOperations[n/samples])
		text := words[1] + " %" + words[0]
		if !strings.HasPrefix(words[1], "Op") {
			text = "OpExtInst %" + words[0] + " %glsl " + words[1]
		}
		var values [3]uint64
		for i, typ := range words[2:] {
			word := someWord(r)
			if typ == "float" && n%10 == i {
				word = math.Float32bits(float32(math.NaN()))
			} else if typ == "float" {
				word = math.Float32bits(float32(int32(word)) / 7)
			}
			values[i] = uint64(word)
			fmt.Fprintf(&declarations, "%%c%d_%d = OpConstant %%%s !%d\n", n, i, typ, word)
			text += fmt.Sprintf(" %%c%d_%d", n, i)
		}
		fmt.Fprintf(&body, "%%r%d = %s\nOpStore %%out_%s %%r%[1]d\n", n, text, words[0])
		inputs = append(inputs, fold.Operands{X: values[0], Y: values[1], Z: values[2], Width: 32, Out: 32})
	}
	data := shader(t, "", declarations.String(), body.String())
	results := stored(index(t, judge.Optimize(t, data, "--simplify-instructions")))
	compared := map[string]int{}
	for n, in := range stored(index(t, data)) {
		operation := otherOperations[n/samples]
		compute := fold.Core(in.Op())
		if in.Op() == grammar.OpExtInst {
			compute = fold.GLSL(strings.Fields(operation)[1])
		}
		got := uint32(compute(&inputs[n]))
		want, folded := literal(results[n])
		if inputs[n].Undefined || !folded {
			continue
		}
		compared[operation]++
		bothNaN := strings.HasPrefix(operation, "float") && isNaN(got) && isNaN(uint32(want))
		if got != uint32(want) && !bothNaN {
			t.Errorf("%s of %+v: got %#x, want %#x", operation, inputs[n], got, want)
		}
	}
	for _, operation := range otherOperations {
		if compared[operation] < 10 {
			t.Errorf("%s was compared only %d times", operation, compared[operation])
		}
	}
}

func isNaN(bits uint32) bool { return math.IsNaN(float64(math.Float32frombits(bits))) }

func TestSModHasTheSignOfItsDivisor(t *testing.T) {
	for _, c := range [][3]int32{{7, 3, 1}, {-7, 3, 2}, {7, -3, -2}, {-7, -3, -1}, {4, -2, 0}, {-4, 2, 0}} {
		operands := fold.Operands{X: uint64(uint32(c[0])), Y: uint64(uint32(c[1])), Width: 32, Out: 32}
		if got := int32(fold.Core(grammar.OpSMod)(&operands)); got != c[2] || operands.Undefined {
			t.Errorf("%d mod %d: got %d (undefined: %t), want %d", c[0], c[1], got, operands.Undefined, c[2])
		}
	}
}

func TestPairsAgreeWithBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		width := uint8(8 << r.IntN(4))
		mask := fold.Mask(width)
		operands := fold.Operands{X: r.Uint64() & mask, Y: r.Uint64() & mask, Width: width, Out: width}
		x, y := new(big.Int).SetUint64(operands.X), new(big.Int).SetUint64(operands.Y)
		signed := func(n *big.Int) *big.Int {
			return new(big.Int).Sub(n, new(big.Int).Lsh(big.NewInt(int64(n.Bit(int(width-1)))), uint(width)))
		}
		for op, exact := range map[grammar.Op]*big.Int{
			grammar.OpIAddCarry:    new(big.Int).Add(x, y),
			grammar.OpISubBorrow:   new(big.Int).Sub(x, y),
			grammar.OpUMulExtended: new(big.Int).Mul(x, y),
			grammar.OpSMulExtended: new(big.Int).Mul(signed(x), signed(y)),
		} {
			cut := func(n *big.Int) uint64 { return new(big.Int).And(n, new(big.Int).SetUint64(mask)).Uint64() }
			want := [2]uint64{cut(exact), cut(new(big.Int).Rsh(exact, uint(width)))}
			if op == grammar.OpISubBorrow {
				want[1] &= 1
			}
			low, high := fold.Pair(op)
			if got := [2]uint64{low(&operands) & mask, high(&operands) & mask}; got != want {
				t.Fatalf("%v of %+v: got %#x, want %#x", op, operands, got, want)
			}
		}
	}
}

func TestWhatIsUnknownAndWhatIsOpen(t *testing.T) {
	const decorations = "OpDecorate %given SpecId 0\nOpDecorate %left SpecId 1\nOpDecorate %guessed SpecId 2"
	const declarations = `%given = OpSpecConstant %uint 1
		%left = OpSpecConstant %uint 2
		%guessed = OpSpecConstant %uint 3
		%fixed = OpSpecConstant %uint 4
		%zero = OpConstant %uint 0
		%width = OpConstant %uint 32
		%lowest = OpConstant %uint 0x80000000
		%minus = OpConstant %uint 0xFFFFFFFF
		%long = OpConstant %ulong 0x100000007
		%yes = OpConstantTrue %bool
		%undefined = OpUndef %uint
		%both = OpSpecConstantComposite %pair %given %left
		%extended = OpSpecConstantOp %ulong SConvert %minus
		%1000 = OpSpecConstantOp `
	spec := fold.Specialization{0: {Int: 1<<32 + 10}, 2: {Int: 30, Guessed: true}}
	for operation, want := range map[string]string{
		"%uint IAdd %given %fixed":              "14",
		"%uint IAdd %given %left":               "12, open",
		"%uint IAdd %given %guessed":            "40, open",
		"%uint CompositeExtract %both 0":        "10",
		"%uint CompositeExtract %both 1":        "2, open",
		"%uint Select %yes %given %left":        "10",
		"%uint Select %yes %given %undefined":   "10",
		"%uint SConvert %long":                  "7",
		"%ulong IAdd %long %extended":           "4294967302",
		"%uint UDiv %given %zero":               "unknown",
		"%uint SMod %given %zero":               "unknown",
		"%uint SDiv %lowest %minus":             "unknown",
		"%uint ShiftLeftLogical %given %width":  "unknown",
		"%ulong ShiftLeftLogical %long %width":  "30064771072",
		"%uint IAdd %given %undefined":          "unknown",
		"%uint ShiftRightLogical %given %fixed": "0",
	} {
		p := index(t, shader(t, decorations, declarations+operation, ""))
		value := fold.New(p, spec).Of(p.Def(1000))
		got := fmt.Sprint(value.Bits)
		if value.Unknown != 0 {
			got = "unknown"
		}
		if value.Open {
			got += ", open"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", operation, got, want)
		}
	}
}

// glslang gives the size in the WorkgroupSize built-in for Vulkan 1.2, and in LocalSizeId for 1.3.
func TestWorkgroupSize(t *testing.T) {
	judge.NeedPinned(t)
	const source = `#version 450
		layout(local_size_x = 8, local_size_y = 4, local_size_z = 2, local_size_x_id = 0, local_size_y_id = 1) in;
		void main() {}`
	for _, env := range []string{"vulkan1.2", "vulkan1.3"} {
		p := index(t, judge.Compile(t, "comp", source, "--target-env", env))
		got := fold.New(p, fold.Specialization{0: {Int: 64}}).WorkgroupSize(p.Entries[0].Func)
		for axis, want := range (fold.Size{{Size: 64}, {Size: 4, Open: true}, {Size: 2}}) {
			if got[axis].Size != want.Size || got[axis].Open != want.Open {
				t.Errorf("%s, axis %d: got %+v, want %+v", env, axis, got[axis], want)
			}
		}
	}
}
