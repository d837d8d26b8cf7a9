package barrier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// Language names a way to spell barriers other than SPIR-V's.
type Language string

// The languages.
const (
	LanguageProposal Language = "proposal" // the WebGPU barriers proposal
	LanguageWGSL     Language = "WGSL"     // as it shipped
	LanguageMSL      Language = "MSL"
	LanguageHLSL     Language = "HLSL"
	LanguageGLSL     Language = "GLSL"
)

// Fidelity says how a translation compares with its barrier, by [Sync.Covers].
type Fidelity string

// The fidelities.
const (
	Exact    Fidelity = "exact"
	Stronger Fidelity = "stronger" // it waits for the same invocations, and orders more
	// Impossible means that every spelling would lose an ordering, or would
	// have to be reached by more invocations.
	Impossible Fidelity = "impossible"
)

// Translation is a barrier in one language.
type Translation struct {
	Language Language
	Fidelity Fidelity
	Code     string // empty if it is Impossible; [Parse] reads it
	Note     string // how it is stronger, why it is impossible, and what it needs
}

// An attempt is a language's nearest spelling of a barrier, which need not
// cover it. Without code, the note says why nothing comes near.
type attempt struct {
	code  string
	means Sync
	note  string
}

// Translate returns the barrier in every language, for a compute shader.
func (s Sync) Translate() []Translation {
	return []Translation{
		s.translate(LanguageProposal, spellProposal),
		s.translate(LanguageWGSL, spellWGSL),
		s.translate(LanguageMSL, spellMSL),
		s.translate(LanguageHLSL, spellHLSL),
		s.translate(LanguageGLSL, spellGLSL),
	}
}

func (s Sync) translate(language Language, spell func(Sync) attempt) Translation {
	t := Translation{Language: language, Fidelity: Impossible}
	want := s.intended()
	t.Note = want.untranslatable()
	if t.Note != "" {
		return t
	}
	a := spell(want)
	switch {
	case a.code == "":
		t.Note = a.note
	case !a.means.Covers(want):
		t.Note = fmt.Sprintf("%s; the nearest is %s", shortfall(a.means, want), a.code)
	case s.Covers(a.means):
		t.Fidelity, t.Code, t.Note = Exact, a.code, a.note
	default:
		t.Fidelity, t.Code, t.Note = Stronger, a.code, strings.TrimSuffix(surplus(a.means, s)+"; "+a.note, "; ")
	}
	return t
}

// intended adds what a barrier's author meant and Vulkan does not read into
// it, so that a translation of OpenCL's or an old compiler's loses nothing.
func (s Sync) intended() Sync {
	if s.Semantics&(spirv.CrossWorkgroupMemory|spirv.AtomicCounterMemory) != 0 {
		s.Semantics |= spirv.UniformMemory
	}
	return syncOf(s.order().WithOrder())
}

// untranslatable says why no language has the barrier, if none can.
func (s Sync) untranslatable() string {
	bits := s.normal().Semantics
	switch stray := bits &^ bits.Order() &^ bits.Classes() &^ order.MakeBits; {
	case s.Unknown != 0:
		return "an operand is no plain constant"
	case !s.Fence && s.Execution != spirv.Workgroup && s.Execution != spirv.Subgroup:
		return fmt.Sprintf("a shader can wait only for its workgroup or subgroup, not at %v scope", s.Execution)
	case stray != 0:
		return fmt.Sprintf("%v has no meaning on a barrier", stray)
	case bits&spirv.MakeAvailable != 0 && !bits.Releases(), bits&spirv.MakeVisible != 0 && !bits.Acquires():
		return "MakeAvailable needs a release, and MakeVisible an acquire"
	case s.Fence && bits == 0:
		return "a fence that orders nothing has no spelling, and needs none"
	}
	return ""
}

// shortfall says what need has that have lacks.
func shortfall(have, need Sync) string {
	have, need = have.normal(), need.normal()
	var lacks []string
	missing := need.Semantics &^ have.Semantics
	if missing.Classes() != 0 {
		lacks = append(lacks, "it cannot order "+classWords(missing))
	}
	if have.Semantics != 0 && missing.Classes() == 0 && !order.Includes(have.Memory, need.Memory) {
		const narrower = "it cannot keep %v memory scope, and orders only within %s"
		lacks = append(lacks, fmt.Sprintf(narrower, need.Memory, scopeWords(have.Memory)))
	}
	if unspelled := missing & order.MakeBits; unspelled != 0 {
		lacks = append(lacks, fmt.Sprintf("it cannot spell %v, and leaves that to its compiler", unspelled))
	}
	return strings.Join(lacks, "; ")
}

// surplus says what have does that need does not ask for.
func surplus(have, need Sync) string {
	have, need = have.normal(), need.normal()
	extra := have.Semantics &^ need.Semantics
	var more []string
	if extra.Classes() != 0 {
		more = append(more, "also orders "+classWords(extra))
	}
	if need.Semantics != 0 && have.Memory != need.Memory {
		more = append(more, fmt.Sprintf("has %v memory scope, not %v", have.Memory, need.Memory))
	}
	if need.Semantics != 0 && extra.Order() != 0 {
		more = append(more, "both acquires and releases")
	}
	return strings.Join(more, "; ")
}

// Meaning says in plain words whom the barrier waits for and what it orders.
func (s Sync) Meaning() string {
	waits := "Waits for every invocation of " + scopeWords(s.Execution)
	switch {
	case s.Fence:
		waits = "Waits for nobody"
	case s.Unknown&ExecutionOperand != 0:
		waits = "Waits for invocations that are not known"
	case s.Execution == spirv.Invocation:
		waits = "Waits only for itself"
	}
	return strings.Join(slices.Concat([]string{waits + ", and " + s.ordering() + "."}, s.footnotes()), " ")
}

func (s Sync) ordering() string {
	bits, scope := s.normal().Semantics, scopeWords(s.normal().Memory)
	if s.Unknown&MemoryOperand != 0 {
		scope = "a scope that is not known"
	}
	switch {
	case s.Unknown&SemanticsOperand != 0:
		return "what it orders is not known"
	case bits.Classes() == 0:
		return "orders no memory"
	case !bits.Acquires():
		return "releases, but does not acquire, " + classWords(bits) + " within " + scope
	case !bits.Releases():
		return "acquires, but does not release, " + classWords(bits) + " within " + scope
	}
	return "orders reads and writes of " + classWords(bits) + " within " + scope
}

func (s Sync) footnotes() (notes []string) {
	add := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	bits := s.Semantics
	add(s.normal().Semantics&spirv.MakeAvailable != 0, "It makes earlier writes available.")
	add(s.normal().Semantics&spirv.MakeVisible != 0, "It makes available writes visible.")
	add(bits&spirv.CrossWorkgroupMemory != 0, "Vulkan ignores CrossWorkgroupMemory; in OpenCL it is global memory, and is translated as buffers.")
	add(bits&spirv.AtomicCounterMemory != 0 && bits&spirv.UniformMemory == 0, "Only OpenGL orders AtomicCounterMemory, which is translated as buffers.")
	add(bits&spirv.SequentiallyConsistent != 0, "SequentiallyConsistent is read as AcquireRelease; in OpenCL it is stronger.")
	add(bits.Classes() != 0 && bits.Order() == 0, "It names memory but no order, and is translated as AcquireRelease.")
	add(s == Sync{Execution: spirv.Workgroup, Memory: spirv.Invocation},
		"In a tessellation control shader it is GLSL's barrier(), and orders outputs unless the Vulkan memory model is used.")
	return notes
}

func scopeWords(scope spirv.Scope) string {
	words := [...]string{
		spirv.CrossDevice: "all devices", spirv.Device: "the device", spirv.Workgroup: "the workgroup", spirv.Subgroup: "the subgroup",
		spirv.Invocation: "one invocation", spirv.QueueFamily: "the queue family", spirv.ShaderCall: "the shader call",
	}
	if scope > spirv.ShaderCall {
		return "scope " + scope.String()
	}
	return words[scope]
}

func classWords(bits spirv.Semantics) string {
	words := nameBits(bits, []named[spirv.Semantics]{
		{"buffers", spirv.UniformMemory}, {"workgroup memory", spirv.WorkgroupMemory}, {"textures", spirv.ImageMemory}, {"outputs", spirv.OutputMemory},
	})
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
