package ssa_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
)

func compile(t *testing.T, text string) []byte {
	t.Helper()
	judge.NeedPinned(t)
	return judge.Compile(t, "comp", "#version 450\nlayout(binding = 0) buffer B { uint sink, unknown[]; };\n"+text)
}

func analyze(t *testing.T, data []byte) *facts.Cache {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	c := facts.New(m, spirv.Env{})
	if err := c.Analyzable(); err != nil {
		t.Fatal(err)
	}
	return c
}

// sunk returns the value of each store to the buffer.
func sunk(c *facts.Cache) (values []spirv.Inst) {
	for in := range c.Module().All() {
		if in.Op() == grammar.OpStore && c.Memory().Classes(in.Def(0)) != 0 {
			values = append(values, in.Def(1))
		}
	}
	return values
}

func setOf(members map[string]bool) string {
	return strings.Join(slices.Sorted(maps.Keys(members)), " ")
}

// definitions names all that a load can have from, through any phis: the constant
// that a store writes, "call" or "initial".
func definitions(t *testing.T, c *facts.Cache, load spirv.Inst) string {
	t.Helper()
	form, g, pointer := c.SSA(), c.Graph(), c.Memory().Pointer(load.Def(2))
	if form.Pooled(pointer.Root) {
		return "pooled"
	}
	cell, ok := form.Find(ssa.Cell{Path: pointer.Path, Root: pointer.Root, Func: c.Program().FuncAt(load.Index())})
	if !ok {
		t.Fatal("the budget is used up")
	}
	found := map[string]bool{}
	queue := []ssa.VersionID{form.Reaching(cell, g.BlockOf(load), load.Index())}
	for i := 0; i < len(queue); i++ {
		if queue[i] == ssa.Initial {
			found["initial"] = true
			continue
		}
		version := form.Version(queue[i])
		switch in := c.Module().Inst(version.At); {
		case version.Kind == ssa.Phi:
			for _, from := range g.Preds(version.Block) {
				id := form.Reaching(cell, from, g.Blocks[from].Last)
				if g.Blocks[from].Reachable() && !slices.Contains(queue, id) {
					queue = append(queue, id)
				}
			}
		case in.Op() == grammar.OpFunctionCall:
			found["call"] = true
		default:
			value, _ := in.Def(1).Uint()
			found[fmt.Sprint(value)] = true
		}
	}
	return setOf(found)
}

// constants names those that a value can be, through the phis that spirv-opt has made.
func constants(value spirv.Inst) string {
	found := map[string]bool{}
	for queue, i := []spirv.Inst{value}, 0; i < len(queue); i++ {
		in := queue[i]
		if in.Op() != grammar.OpPhi {
			number, _ := in.Uint()
			found[fmt.Sprint(number)] = true
			continue
		}
		for arg := 2; arg < len(in.Args()); arg += 2 {
			// What comes from a block that cannot be reached is undefined.
			if from := in.Def(arg); from.Op() != grammar.OpUndef && !slices.Contains(queue, from) {
				queue = append(queue, from)
			}
		}
	}
	return setOf(found)
}

// generator writes control flow around stores, each of a constant of its own.
type generator struct {
	*rand.Rand
	next int
}

func (g *generator) statements(depth int, inLoop bool) (text string) {
	const condition = "unknown[0] > 0"
	for range 1 + g.IntN(3) {
		g.next++
		variable := "abc"[g.IntN(3)]
		inner := func(inLoop bool) string { return "{" + g.statements(depth-1, inLoop) + "}" }
		switch kind := g.IntN(10); {
		case kind < 3 || depth == 0 && kind < 7:
			text += fmt.Sprintf("%c = %d;\n", variable, g.next)
		case kind == 3 && inLoop:
			jump := [...]string{"break", "continue", "return"}[g.IntN(3)]
			text += fmt.Sprintf("if (%s) { %c = %d; %s; }\n", condition, variable, g.next, jump)
		case kind < 5 || depth == 0:
			text += fmt.Sprintf("sink = %c;\n", variable)
		case kind == 5:
			text += "if (" + condition + ")" + inner(inLoop)
		case kind == 6:
			text += "if (" + condition + ")" + inner(inLoop) + "else" + inner(inLoop)
		case kind == 7:
			text += "while (" + condition + ")" + inner(true)
		case kind == 8:
			text += "do" + inner(true) + "while (" + condition + ");"
		default:
			text += "switch (unknown[1]) { case 0:" + inner(inLoop) + "case 1:" + inner(inLoop) + "break; }"
		}
	}
	return text
}

func TestDefinitionsAreThoseOfSpirvOptsPhis(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 0)), next: 3}
	var functions, calls string
	for n := range 100 {
		body := "uint a = 1, b = 2, c = 3;" + g.statements(4, false) + "sink = a; sink = b; sink = c;"
		functions += fmt.Sprintf("void f%d() { %s }\n", n, body)
		calls += fmt.Sprintf("f%d();", n)
	}
	data := compile(t, functions+"void main() {"+calls+"}")
	c := analyze(t, data)
	loads, values := sunk(c), sunk(analyze(t, judge.Optimize(t, data, "--ssa-rewrite")))
	if len(loads) != len(values) {
		t.Fatalf("spirv-opt keeps %d of %d stores", len(values), len(loads))
	}
	merged := 0
	for i, load := range loads {
		got, want := definitions(t, c, load), constants(values[i])
		if got != want {
			t.Errorf("%v in %s: got %s, want %s",
				load.Result(), c.Program().FuncName(c.Program().FuncAt(load.Index())), got, want)
		}
		if strings.Contains(want, " ") {
			merged++
		}
	}
	if merged < 200 {
		t.Errorf("only %d of %d loads have several definitions", merged, len(loads))
	}
}

func TestPartsAndPrivateVariables(t *testing.T) {
	const helpers = `struct Pair { uint x, y; };
		uint global;
		void setGlobal() { global = 9; }
		void setGlobalIndirectly() { setGlobal(); }
		uint get(const uint n) { return n; }
		`
	for body, want := range map[string]string{
		"uint n; sink = n;":                            "initial",
		"uint n; if (unknown[0] > 0) n = 1; sink = n;": "1 initial",
		"Pair p; p.x = 1; p.y = 2; sink = p.x;":        "1",
		"uint a[4]; a[0] = 1; a[1] = 2; sink = a[0];":  "1",

		// A write that may miss the part is a version too.
		"uint a[4]; a[0] = 1; a[unknown[0]] = 2; sink = a[0];": "2",

		"global = 1; get(0); sink = global;":                   "1",
		"global = 1; setGlobalIndirectly(); sink = global;":    "call",
		"setGlobal(); global = 1; sink = global;":              "1",
		"global = 1; for (;;) { sink = global; setGlobal(); }": "1 call",
	} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			c := analyze(t, compile(t, helpers+"void main() {"+body+"}"))
			if got := definitions(t, c, sunk(c)[0]); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

// glslang copies every argument, so these are assembly.
func TestPointersThatAreHandedOn(t *testing.T) {
	for instruction, want := range map[string]string{
		"OpFunctionCall %void %setFirst %a %b": "call",
		"OpFunctionCall %void %setFirst %b %a": "1",
		"OpFunctionCall %void %setFirst %a %a": "pooled",
		"OpCopyObject %pointer %a":             "1",
		"OpSelect %pointer %yes %a %b":         "pooled",
		"OpSelect %pointer %yes %b %b":         "1",
	} {
		c := analyze(t, judge.Assemble(t, `OpCapability Addresses
			OpCapability Kernel
			OpMemoryModel Physical32 OpenCL
			OpEntryPoint Kernel %main "main"
			%void = OpTypeVoid
			%bool = OpTypeBool
			%uint = OpTypeInt 32 0
			%yes = OpConstantTrue %bool
			%one = OpConstant %uint 1
			%pointer = OpTypePointer Function %uint
			%plain = OpTypeFunction %void
			%taking = OpTypeFunction %void %pointer %pointer
			%setFirst = OpFunction %void None %taking
			%first = OpFunctionParameter %pointer
			%second = OpFunctionParameter %pointer
			%1 = OpLabel
			OpStore %first %one
			OpReturn
			OpFunctionEnd
			%main = OpFunction %void None %plain
			%2 = OpLabel
			%a = OpVariable %pointer Function
			%b = OpVariable %pointer Function
			OpStore %a %one
			%3 = `+instruction+`
			%4 = OpLoad %uint %a
			OpReturn
			OpFunctionEnd`, "spv1.3"))
		if got := definitions(t, c, c.Module().Def(4)); got != want {
			t.Errorf("after %s: got %s, want %s", instruction, got, want)
		}
	}
}
