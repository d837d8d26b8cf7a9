package types_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// variable is a module's, with its shape.
type variable struct {
	p     *program.Program
	def   spirv.Inst
	shape *types.Shape
}

func variables(t *testing.T, data []byte, spec fold.Specialization) map[string]variable {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	p := program.New(m)
	table := fold.New(p, spec).Types
	byName := map[string]variable{}
	for in := range m.All() {
		if in.Op() == grammar.OpVariable {
			byName[p.Name(in.Result())] = variable{p, in, table.Pointee(in)}
		}
	}
	return byName
}

// randomStructs declares S0 and up, each of basic types and of the two before it.
func randomStructs(r *rand.Rand, count int, basic ...string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "struct S%d {", n)
		for member := range 2 + r.IntN(3) {
			typ := basic[r.IntN(len(basic))]
			if n%3 != 0 && member == 1 {
				typ = fmt.Sprint("S", n-1)
			}
			fmt.Fprintf(&text, " %s m%d%s;", typ, member, [...]string{"", "", "[2]", "[3][2]"}[r.IntN(4)])
		}
		text.WriteString(" };\n")
	}
	return text.String()
}

const (
	prelude     = "#version 450\n#extension GL_EXT_scalar_block_layout : require\n"
	structCount = 12
)

var plainTypes = []string{"float", "uint", "ivec2", "vec3", "uvec4", "mat2", "mat3x2", "mat2x4", "mat3"}

// blocks declares a buffer b0 and up for each struct, and uses it.
func blocks(layout string) string {
	var declarations, body strings.Builder
	for n := range structCount {
		fmt.Fprintf(&declarations, "layout(%s, binding = %d) buffer B%[2]d { uint n; S%[2]d s; } b%[2]d;\n", layout, n)
		fmt.Fprintf(&declarations, "shared S%d w%[1]d;\n", n)
		fmt.Fprintf(&body, "b%d.n = 1;", n)
	}
	return declarations.String() + "void main() {" + body.String() + "}"
}

// reflected returns the offsets that glslang tells an application, by names such as "B0.s.m1[1][0]".
func reflected(t *testing.T, source string) (module []byte, offsets map[string]int64) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.spv")
	cmd := exec.Command(judge.Tool(t, "glslang"), "-V", "--stdin", "-S", "comp", "--target-env", "vulkan1.2",
		"-o", path, "-q", "--reflect-all-block-variables", "--reflect-basic-array-suffix")
	cmd.Stdin = strings.NewReader(source)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("glslang: %v\n%s", err, out)
	}
	offsets = map[string]int64{}
	line := regexp.MustCompile(`(?m)^(B\d+\.\S+): offset (\d+), type \w+, size (\d+).*?(?:, arrayStride (\d+).*)?\r?$`)
	for _, match := range line.FindAllStringSubmatch(string(out), -1) {
		number := func(i int) int64 {
			n, _ := strconv.ParseInt(match[i], 10, 64) // Only an array has a stride.
			return n
		}
		offsets[match[1]] = number(2)
		for i := int64(1); i < number(3); i++ {
			offsets[fmt.Sprintf("%s[%d]", strings.TrimSuffix(match[1], "[0]"), i)] = number(2) + i*number(4)
		}
	}
	module, err = os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return module, offsets
}

func TestOffsetsAreThoseThatGlslangReflects(t *testing.T) {
	judge.NeedPinned(t)
	layouts := []string{"std140", "std430", "scalar", "std140, row_major", "std430, row_major", "scalar, row_major"}
	for seed, layout := range layouts {
		structs := randomStructs(rand.New(rand.NewPCG(uint64(seed), 0)), structCount, append(plainTypes, "dvec3")...)
		module, want := reflected(t, prelude+structs+blocks(layout))
		got := map[string]int64{}
		for name, v := range variables(t, module, nil) {
			if name[0] != 'b' {
				continue
			}
			v.shape.Visit(func(part types.Member, indexes []int) (descend, more bool) {
				got["B"+name[1:]+v.p.Selector(v.def, indexes)] = part.Offset
				return true, true
			})
			wantScalarsLocated(t, v)
		}
		if len(want) < 100 {
			t.Errorf("%s: glslang reflects only %d members", layout, len(want))
		}
		for name, offset := range want {
			if at, found := got[name]; !found || at != offset {
				t.Errorf("%s: %s is at %d (found: %t), want %d", layout, name, at, found, offset)
			}
		}
	}
}

// wantScalarsLocated requires that Visit, PartAt and Locate agree, so that no two scalars share a place.
func wantScalarsLocated(t *testing.T, v variable) {
	t.Helper()
	var slot int64
	v.shape.Visit(func(part types.Member, indexes []int) (descend, more bool) {
		if part.Kind == types.Composite {
			return true, true
		}
		var literals []uint32
		for _, i := range indexes {
			literals = append(literals, uint32(i))
		}
		same, _ := v.shape.PartAt(literals)
		located, _ := v.shape.Locate(part.Offset)
		if part.Slot != slot || same != part || !slices.Equal(located, indexes) || part.Offset >= v.shape.Bytes {
			t.Fatalf("scalar %d at %v is %+v; PartAt gives %+v, and Locate %v", slot, indexes, part, same, located)
		}
		slot++
		return true, true
	})
	if slot != v.shape.Slots {
		t.Errorf("visited %d of %d scalars", slot, v.shape.Slots)
	}
}

func scalarOffsets(s *types.Shape) (offsets []int64) {
	s.Visit(func(part types.Member, _ []int) (descend, more bool) {
		if part.Kind != types.Composite {
			offsets = append(offsets, part.Offset)
		}
		return true, true
	})
	return offsets
}

// Where all scalars are equally wide, glslang's scalar layout has no padding.
func TestATypeWithoutALayoutIsPacked(t *testing.T) {
	judge.NeedPinned(t)
	structs := randomStructs(rand.New(rand.NewPCG(1, 0)), structCount, plainTypes...)
	all := variables(t, judge.Compile(t, "comp", prelude+structs+blocks("scalar")), nil)
	for n := range structCount {
		got, want := all[fmt.Sprint("w", n)].shape, all[fmt.Sprint("b", n)].shape.Part(1).Shape
		if got.Bytes != want.Bytes || !slices.Equal(scalarOffsets(got), scalarOffsets(want)) {
			t.Errorf("S%d: got %v in %d bytes, want %v in %d",
				n, scalarOffsets(got), got.Bytes, scalarOffsets(want), want.Bytes)
		}
	}
}

func TestMatrixLayouts(t *testing.T) {
	for layout, want := range map[string][]int64{
		"std430":            {0, 4, 8, 16, 20, 24},
		"std430, row_major": {0, 8, 16, 4, 12, 20},
		"std140, row_major": {0, 16, 32, 4, 20, 36},
	} {
		source := prelude + "layout(" + layout + ", binding = 0) buffer B { mat2x3 m; } b; void main() {}"
		got := scalarOffsets(variables(t, judge.Compile(t, "comp", source), nil)["b"].shape)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", layout, got, want)
		}
	}
}

func TestSizes(t *testing.T) {
	all := variables(t, judge.Compile(t, "comp", prelude+`
		layout(constant_id = 0) const uint GIVEN = 1;
		layout(constant_id = 1) const uint LEFT = 3;
		struct Holder { uint n; float tail[LEFT]; };
		shared vec2 given[2 * GIVEN];
		shared Holder left[GIVEN];
		shared uint huge[1 << 20][1 << 20][1 << 20][1 << 20];
		layout(binding = 0) buffer B { uint n; vec4 rest[]; } runtime;
		layout(binding = 1, r32f) uniform image2D image;
		void main() {}`), fold.Specialization{0: {Int: 5}})
	type size struct {
		slots, bytes int64
		open         bool
	}
	for name, want := range map[string]size{
		"given": {20, 80, false}, "left": {20, 80, true}, "huge": {types.Huge, types.Huge, false},
		"runtime": {1, 16, false}, "image": {1, 4, false},
	} {
		s := all[name].shape
		if got := (size{s.Slots, s.Bytes, s.Open}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	indexes, inArray := all["runtime"].shape.Locate(16 + 7*16 + 8)
	if !slices.Equal(indexes, []int{1, 7, 2}) || !inArray {
		t.Errorf("rest[7].z is located at %v (in an array: %t)", indexes, inArray)
	}
	if part, ok := all["given"].shape.PartAt([]uint32{10}); ok {
		t.Errorf("an index beyond an array gives %+v", part)
	}
}
