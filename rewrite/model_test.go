package rewrite_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// This file works out Vulkan's happens-before by brute force, less
// availability and visibility. It shares no code with the rewrites.

// statement is an access to a variable or, without one, a barrier.
type statement struct {
	variable      string
	class         spirv.Semantics
	write, atomic bool
	sync          barrier.Sync
	optional      bool // under a uniform condition of its own
}

func (s statement) waits() bool { return s.variable == "" && !s.sync.Fence }

// orders reports whether s is a barrier with an order and all of some classes.
func (s statement) orders(order, classes spirv.Semantics) bool {
	return s.sync.Semantics&(order|spirv.AcquireRelease) != 0 && s.sync.Semantics&classes == classes
}

func randomProgram(r *rand.Rand) []statement {
	const shared, buffer = spirv.WorkgroupMemory, spirv.UniformMemory
	accesses := []statement{
		{variable: "a", class: shared}, {variable: "b", class: shared}, {variable: "count", class: shared, write: true, atomic: true},
		{variable: "data", class: buffer}, {variable: "data", class: buffer}, {variable: "flag", class: buffer, write: true, atomic: true},
	}
	program := make([]statement, 6+r.IntN(9))
	for i := range program {
		s := &program[i]
		if i == 0 || i == len(program)-1 || r.IntN(5) < 2 {
			*s = accesses[r.IntN(len(accesses))]
			s.write = s.write || r.IntN(2) == 0
		} else {
			order := []spirv.Semantics{2, 4, 8, 8, 8, 8}[r.IntN(6)]
			memory, semantics := spirv.Scope(1+r.IntN(2)), order|[]spirv.Semantics{shared, buffer, shared | buffer}[r.IntN(3)]
			s.sync = []barrier.Sync{fence(memory, semantics), fence(memory, semantics), control(2, 2, 0),
				control(2, memory, semantics), control(2, memory, semantics), control(2, memory, semantics)}[r.IntN(6)]
		}
		s.optional = r.IntN(8) == 0
	}
	return program
}

func assembly(program []statement) string {
	var b strings.Builder
	b.WriteString(`OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main"
		OpExecutionMode %main LocalSize 2 1 1
		OpDecorate %Block Block
		OpMemberDecorate %Block 0 Offset 0
		OpMemberDecorate %Block 1 Offset 4
		OpDecorate %block DescriptorSet 0
		OpDecorate %block Binding 0
		%void = OpTypeVoid
		%fn = OpTypeFunction %void
		%bool = OpTypeBool
		%uint = OpTypeInt 32 0
		%Block = OpTypeStruct %uint %uint
		%toBlock = OpTypePointer StorageBuffer %Block
		%toBuffer = OpTypePointer StorageBuffer %uint
		%toShared = OpTypePointer Workgroup %uint
		%block = OpVariable %toBlock StorageBuffer
		%a = OpVariable %toShared Workgroup
		%b = OpVariable %toShared Workgroup
		%count = OpVariable %toShared Workgroup
	`)
	for _, c := range []int{0, 1, 2, 66, 68, 72, 258, 260, 264, 322, 324, 328} {
		fmt.Fprintf(&b, "%%c%d = OpConstant %%uint %[1]d\n", c)
	}
	for i := range program {
		fmt.Fprintf(&b, "%%if%d = OpSpecConstantTrue %%bool\n", i)
	}
	b.WriteString(`%main = OpFunction %void None %fn
		%entry = OpLabel
		%data = OpAccessChain %toBuffer %block %c0
		%flag = OpAccessChain %toBuffer %block %c1
	`)
	for i, s := range program {
		if s.optional {
			fmt.Fprintf(&b, "OpSelectionMerge %%end%d None\nOpBranchConditional %%if%[1]d %%then%[1]d %%end%[1]d\n%%then%[1]d = OpLabel\n", i)
		}
		switch {
		case s.atomic:
			fmt.Fprintf(&b, "%%v%d = OpAtomicIAdd %%uint %%%s %%c1 %%c0 %%c1\n", i, s.variable)
		case s.write:
			fmt.Fprintf(&b, "OpStore %%%s %%c1\n", s.variable)
		case s.variable != "":
			fmt.Fprintf(&b, "%%v%d = OpLoad %%uint %%%s\n", i, s.variable)
		default:
			fmt.Fprintf(&b, "%v %%c%s\n", s.sync.Op(), strings.ReplaceAll(s.sync.String(), "/", " %c"))
		}
		if s.optional {
			fmt.Fprintf(&b, "OpBranch %%end%d\n%%end%[1]d = OpLabel\n", i)
		}
	}
	return b.String() + "OpReturn\nOpFunctionEnd"
}

// event is one invocation's run of a statement. Invocations 0 and 1 are one
// workgroup, and 2 and 3 another.
type event struct{ invocation, at int }

func (e event) near(other event) bool { return e.invocation/2 == other.invocation/2 }

func events(trace []statement) (all []event) {
	for i := range 4 * len(trace) {
		all = append(all, event{i / len(trace), i % len(trace)})
	}
	return all
}

// link is an atomic write and the atomic that reads it. The zero link is none.
type link struct{ write, read event }

func links(trace []statement) []link {
	all := []link{{}}
	for _, w := range events(trace)[:len(trace)] {
		for _, r := range events(trace)[len(trace) : 3*len(trace)] {
			if s := trace[w.at]; !s.atomic || s.variable != trace[r.at].variable {
				continue
			}
			fromFuture := r.at < w.at && slices.ContainsFunc(trace[r.at:w.at], statement.waits)
			if w.near(r) && !fromFuture || !w.near(r) && trace[w.at].class == spirv.UniformMemory {
				all = append(all, link{w, r})
			}
		}
	}
	return all
}

// step reports whether x directly happens before y, as far as a class goes.
func step(trace []statement, l link, class spirv.Semantics, x, y event) bool {
	from, to := trace[x.at], trace[y.at]
	if x.invocation == y.invocation {
		return x.at < y.at && (to.orders(spirv.Release, class) || from.orders(spirv.Acquire, class))
	}
	pairs := func(classes spirv.Semantics) bool {
		inScope := x.near(y) || from.sync.Memory == spirv.Device && to.sync.Memory == spirv.Device
		return inScope && from.orders(spirv.Release, classes) && to.orders(spirv.Acquire, classes)
	}
	if x.near(y) && x.at <= y.at && pairs(class) && slices.ContainsFunc(trace[x.at:y.at+1], statement.waits) {
		return true
	}
	return x.invocation == l.write.invocation && x.at < l.write.at && y.invocation == l.read.invocation && l.read.at < y.at &&
		pairs(class|trace[l.write.at].class)
}

// ordered returns the conflicting accesses of which the first happens before the second.
func ordered(trace []statement, l link) map[[2]event]bool {
	all, pairs := events(trace), map[[2]event]bool{}
	for _, first := range all {
		s := trace[first.at]
		if s.variable == "" {
			continue
		}
		reached := []event{first}
		for i := 0; i < len(reached); i++ {
			for _, e := range all {
				if step(trace, l, s.class, reached[i], e) && !slices.Contains(reached, e) {
					reached = append(reached, e)
				}
			}
		}
		for _, e := range reached {
			sameMemory := trace[e.at].variable == s.variable && (e.near(first) || s.class == spirv.UniformMemory)
			if sameMemory && e.invocation != first.invocation && (s.write || trace[e.at].write) {
				pairs[[2]event{first, e}] = true
			}
		}
	}
	return pairs
}

// lostOrdering describes one that some path has before a rewrite and not after it.
func lostOrdering(before, after []statement) string {
	for i, s := range before {
		if !s.optional {
			continue
		}
		before, after = slices.Clone(before), slices.Clone(after)
		before[i].optional = false
		if lost := lostOrdering(before, after); lost != "" {
			return lost
		}
		before[i], after[i] = nothing, nothing
		return lostOrdering(before, after)
	}
	for _, l := range links(before) {
		kept := ordered(after, l)
		for pair := range maps.Keys(ordered(before, l)) {
			if !kept[pair] {
				return fmt.Sprintf("%+v, given %+v", pair, l)
			}
		}
	}
	return ""
}

var nothing = statement{sync: fence(0, 0)}

// rewritten returns a program with a rewrite's changes made.
func rewritten(program []statement, a *barrier.Analysis, changes []rewrite.Change) []statement {
	after, at, next := slices.Clone(program), map[int]int{}, 0
	for b := range a.Barriers() {
		for program[next].variable != "" {
			next++
		}
		at[b.Offset] = next
		next++
	}
	for _, c := range changes {
		if after[at[c.Offset]].sync = c.After; c.Removed {
			after[at[c.Offset]] = nothing
		}
	}
	return after
}

func TestModelLosesNoOrdering(t *testing.T) {
	t.Parallel()
	const programs = 300
	r := rand.New(rand.NewPCG(1, 2))
	removed, noticed := 0, 0
	for range programs {
		program := randomProgram(r)
		data := judge.Assemble(t, assembly(program), "spv1.3")
		for _, opts := range []rewrite.Options{
			{}, {Prune: true, Promote: true}, {Profile: barrier.Native, Prune: true}, {Profile: barrier.WGSL, Prune: true},
		} {
			changes := changesOf(apply(t, data, opts))
			if lost := lostOrdering(program, rewritten(program, analyze(t, data), changes)); lost != "" {
				t.Fatalf("%+v loses %s\n%+v\n%s", opts, lost, changes, assembly(program))
			}
			if slices.ContainsFunc(changes, func(c rewrite.Change) bool { return c.Removed }) {
				removed++
			}
		}
		// The model has to notice a barrier that is deleted blindly.
		for i, s := range program {
			if s.waits() && lostOrdering(program, slices.Replace(slices.Clone(program), i, i+1, nothing)) != "" {
				noticed++
			}
		}
	}
	t.Logf("%d rewrites removed a barrier; %d blind deletions were noticed", removed, noticed)
	if removed < programs || noticed < programs/10 {
		t.Error("the programs exercise too little")
	}
}
