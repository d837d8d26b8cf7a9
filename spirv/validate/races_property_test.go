package validate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

const generatedInvocations = 16

// term is an expression of the invocation t and the iteration i, as GLSL and as Go.
type term struct {
	glsl string
	eval func(t, i int) int
}

func randomIndex(r *rand.Rand) term {
	k, odd := r.IntN(16), 2*r.IntN(8)+1
	terms := []term{
		{"t", func(t, _ int) int { return t }},
		{fmt.Sprintf("t * %d %% 16", odd), func(t, _ int) int { return t * odd % 16 }},
		{fmt.Sprintf("t ^ %d", k), func(t, _ int) int { return t ^ k }},
		{"t ^ (1 << i)", func(t, i int) int { return t ^ 1<<i }},
		{fmt.Sprintf("t + %d", k), func(t, _ int) int { return t + k }},
		{"(t + i) % 16", func(t, i int) int { return (t + i) % 16 }},
		{"t << 1", func(t, _ int) int { return t << 1 }},
		{"t >> i", func(t, i int) int { return t >> i }},
		{strconv.Itoa(k), func(_, _ int) int { return k }},
	}
	return terms[r.IntN(len(terms))]
}

// randomGuard's value is 0 for the invocations that pass.
func randomGuard(r *rand.Rand) term {
	k := r.IntN(16)
	terms := []term{
		{"0", func(_, _ int) int { return 0 }},
		{fmt.Sprintf("t ^ %d", k), func(t, _ int) int { return t ^ k }},
		{fmt.Sprintf("t / %d", k+1), func(t, _ int) int { return t / (k + 1) }},
		{"t % (2 << i)", func(t, i int) int { return t % (2 << i) }},
	}
	return terms[r.IntN(len(terms))]
}

// statement is one line: an access to an array, or else a barrier.
type statement struct {
	line          int
	array         int // 0 is shared and 1 a buffer
	write, atomic bool
	guard, index  term
	barrier       bool
	orders        [2]bool // by array
}

// execution is a statement in one iteration.
type execution struct {
	statement
	i int
}

// generateRaces returns the lines of a function's body, and what they execute.
func generateRaces(r *rand.Rand) (lines []string, trace []execution) {
	for range 1 + r.IntN(2) {
		iterations := 1 + r.IntN(3)
		lines = append(lines, fmt.Sprintf("for (uint i = 0; i < %d; i++) {", iterations))
		var body []statement
		for range 1 + r.IntN(3) {
			kind := r.IntN(5)
			s := statement{line: len(lines), array: r.IntN(2), write: kind >= 2, atomic: kind == 4, guard: randomGuard(r), index: randomIndex(r)}
			action := [...]string{"x += %s[%s]", "x ^= %s[%s]", "%s[%s] = t", "%s[%s] = x", "atomicAdd(%s[%s], 1)"}[kind]
			lines = append(lines, fmt.Sprintf("if ((%s) == 0) "+action+";", s.guard.glsl, [...]string{"a", "data"}[s.array], s.index.glsl))
			body = append(body, s)
			if classes := r.IntN(5); classes < 4 {
				b := statement{barrier: true, orders: [2]bool{classes != 0, classes != 1}}
				lines = append(lines, fmt.Sprintf("controlBarrier(2, 2, %d, 8);", [...]int{64, 256, 320, 320}[classes]))
				body = append(body, b)
			}
		}
		lines = append(lines, "}")
		for i := range iterations {
			for _, s := range body {
				trace = append(trace, execution{s, i})
			}
		}
	}
	return lines, trace
}

// trueRaces tries every two invocations on every two accesses. It gives the
// rule for each pair of lines that race, the lower first.
func trueRaces(trace []execution) map[[2]int]string {
	truth := map[[2]int]string{}
	for from, a := range trace {
		rule := "data-race"
		for _, b := range trace[from:] {
			if a.barrier || b.orders[a.array] {
				break
			}
			key := [2]int{min(a.line, b.line), max(a.line, b.line)}
			if b.barrier {
				rule = "barrier-too-weak"
			} else if a.array == b.array && (a.write || b.write) && (!a.atomic || !b.atomic) && collide(a, b) && truth[key] != "data-race" {
				truth[key] = rule
			}
		}
	}
	return truth
}

func collide(a, b execution) bool {
	for t := range generatedInvocations {
		for u := range generatedInvocations {
			if t != u && a.guard.eval(t, a.i) == 0 && b.guard.eval(u, b.i) == 0 && a.index.eval(t, a.i) == b.index.eval(u, b.i) {
				return true
			}
		}
	}
	return false
}

// To spare glslang's start-up, a batch of programs is one shader, in which a
// specialization constant chooses the program.
func TestGeneratedRaces(t *testing.T) {
	t.Parallel()
	const batch = 20
	total := raceProgramCount(t)
	racy := 0
	for first := 0; first < total; first += batch {
		source := []string{
			"#version 450", "#extension GL_KHR_memory_scope_semantics : require", "#define t gl_LocalInvocationIndex",
			fmt.Sprintf("layout(local_size_x = %d) in; layout(constant_id = 0) const int PROGRAM = 0; shared uint a[32];", generatedInvocations),
			"layout(binding = 0) buffer Data { uint data[]; }; layout(binding = 1) buffer Sink { uint sink[]; };",
			"void main() { uint x = t; switch (PROGRAM) {",
		}
		var truths [batch]map[[2]int]string
		var starts [batch + 1]int
		for p := range batch {
			lines, trace := generateRaces(rand.New(rand.NewPCG(uint64(first+p), 0)))
			source = append(source, fmt.Sprintf("case %d:", p))
			starts[p], truths[p] = len(source), trueRaces(trace)
			source = append(append(source, lines...), "break;")
			starts[p+1], racy = len(source), racy+min(len(truths[p]), 1)
		}
		text := strings.Join(source, "\n") + "} sink[t] = x; }\n"
		for build, module := range plainAndOptimised(t, judge.Compile(t, "comp", text, "-g")) {
			for p, truth := range truths {
				found := raceFindings(t, module, fmt.Sprintf("--spec=0=%d", p))
				found = slices.DeleteFunc(found, isMisuse) // The programs read what they like.
				got := map[[2]int]string{}
				for _, f := range found {
					if isRace(f) {
						x, y := f.Notes[0].Source.Line-1-starts[p], f.Notes[1].Source.Line-1-starts[p]
						got[[2]int{min(x, y), max(x, y)}] = string(f.Rule)
					}
				}
				// fmt sorts the keys of a map.
				if fmt.Sprint(got) != fmt.Sprint(truth) || len(found) != len(truth) {
					t.Errorf("seed %d, %s: got %v, want %v\n%s\n%s", first+p, build, got, truth, strings.Join(source[starts[p]:starts[p+1]], "\n"), summary(found))
				}
			}
		}
	}
	if t.Logf("%d of %d programs race", racy, total); racy*4 < total || racy*4 > 3*total {
		t.Error("want at least a quarter of each kind")
	}
}
