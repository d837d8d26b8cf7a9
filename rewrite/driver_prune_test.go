package rewrite_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
)

// cautiousShader writes a shader that has a full barrier after every access.
// It is race-free: control flow is uniform, each store goes to a permutation
// of the invocations, and a workgroup keeps to its own part of the buffer.
// Every load feeds x, and x is stored last, so a wrong value is not lost.
type cautiousShader struct {
	*rand.Rand
	buffer  string // "data", or the coherent "mail"
	sync    string
	helpers int // how many are defined so far
}

func newCautiousShader(seed int) *cautiousShader {
	g := &cautiousShader{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	g.buffer = g.pick("data", "data", "data", "mail")
	g.sync = g.pick(full, full, bufferFence+" barrier();", bufferFence+" memoryBarrierShared(); barrier();")
	return g
}

func (g *cautiousShader) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *cautiousShader) synced(format string, args ...any) string {
	return fmt.Sprintf(format, args...) + " " + g.sync + "\n"
}

func (g *cautiousShader) access(counter string) string {
	k := 1 + g.IntN(63)
	index := g.pick("t", "t", "(t + 1u) % 64u", "(t + 63u) % 64u", "63u - t",
		fmt.Sprintf("(t ^ %du)", k), fmt.Sprintf("(t + %du * %s) %% 64u", k, counter))
	element := g.pick("a[", "b[", g.buffer+"[64u * gl_WorkGroupID.x + ") + index + "]"
	if g.IntN(2) == 0 {
		return g.synced("x = x * 31u + %s;", element)
	}
	return g.synced("%s = x += %du;", element, k)
}

// block writes statements. The counter is a uniform variable that is in scope.
func (g *cautiousShader) block(statements, depth int, counter string) string {
	var text strings.Builder
	for range statements {
		switch kind := g.IntN(12); {
		case kind == 0 && depth < 2:
			text.WriteString(g.loop(depth, g.pick("2u", "n", "n - 3u")))
		case kind == 1 && depth < 2:
			condition := g.pick(counter+" % 2u == 0u", counter+" > 0u", "gl_WorkGroupID.x == 0u")
			fmt.Fprintf(&text, "if (%s) {\n%s} else {\n%s}\n", condition,
				g.block(1+g.IntN(2), depth+1, counter), g.block(g.IntN(2), depth+1, counter))
		case kind < 4 && g.helpers > 0:
			fmt.Fprintf(&text, "helper%d(x, %s);\n", g.IntN(g.helpers), counter)
		default:
			text.WriteString(g.access(counter))
		}
	}
	return text.String()
}

func (g *cautiousShader) loop(depth int, bound string) string {
	i := fmt.Sprint("i", depth)
	return fmt.Sprintf("for (uint %s = 0u; %[1]s < %[2]s; %[1]s++) {\n%[3]s}\n", i, bound, g.block(2+g.IntN(5), depth+1, i))
}

// source returns a body for compile.
func (g *cautiousShader) source() string {
	var text strings.Builder
	for range max(0, g.IntN(4)-1) {
		fmt.Fprintf(&text, "void helper%d(inout uint x, uint k) {\n%s}\n", g.helpers, g.block(1+g.IntN(3), 2, "k"))
		g.helpers++
	}
	text.WriteString("---\nuint x = gl_GlobalInvocationID.x;\n" + g.synced("a[t] = x * 3u;") + g.synced("b[t] = x * 5u;"))
	for range 1 + g.IntN(2) {
		text.WriteString(g.block(g.IntN(3), 0, "n") + g.loop(0, g.pick("2u", "n")))
	}
	text.WriteString(g.synced("x = x * 31u + a[63u - t];") + g.synced("x = x * 31u + b[63u - t];"))
	text.WriteString(g.synced("%s[128u + gl_GlobalInvocationID.x] = x;", g.buffer))
	return text.String()
}

// waits counts control barriers. Fences would flatter pruning, as fusing removes them anyway.
func waits(t *testing.T, module []byte) (count int) {
	for in := range analyze(t, module).Module().All() {
		if in.Op() == grammar.OpControlBarrier {
			count++
		}
	}
	return count
}

// pruneTally counts barriers: at first, left by pruning, then deleted on purpose, and missed.
type pruneTally struct{ before, left, deleted, missed int }

func (p *pruneTally) add(q pruneTally) {
	*p = pruneTally{p.before + q.before, p.left + q.left, p.deleted + q.deleted, p.missed + q.missed}
}

func (p pruneTally) String() string {
	return fmt.Sprintf("pruned %d of %d barriers (%.1f%%); of %d others deleted one at a time, %d change the buffers",
		p.before-p.left, p.before, 100*float64(p.before-p.left)/float64(p.before), p.deleted, p.missed)
}

// SPIRV_PRUNE_SHADERS sets the number of shaders. Deleting each barrier that is
// left takes a run for each, so that is done to every eighth shader.
func TestDriverAgreesAfterPruningGeneratedShaders(t *testing.T) {
	judge.NeedPinned(t)
	shaders, err := strconv.Atoi(cmp.Or(os.Getenv("SPIRV_PRUNE_SHADERS"), "16"))
	if err != nil || shaders < 1 {
		t.Fatal("SPIRV_PRUNE_SHADERS must be a positive number")
	}
	var mutex sync.Mutex
	var total, coherent pruneTally
	finished := 0
	t.Run("seed", func(t *testing.T) {
		for seed := range shaders {
			t.Run(strconv.Itoa(seed), func(t *testing.T) {
				t.Parallel()
				g := newCautiousShader(seed)
				tally := pruneOnDriver(t, g.source(), seed%8 == 0)
				mutex.Lock()
				defer mutex.Unlock()
				finished++
				total.add(tally)
				if g.buffer == "mail" {
					coherent.add(tally)
				}
			})
		}
	})
	if finished < shaders {
		return // some failed, were skipped or were not selected
	}
	t.Logf("%d shaders: %v", shaders, total)
	t.Logf("those with a coherent buffer: %v", coherent)
	if 100*(total.before-total.left) < 30*total.before {
		t.Errorf("%v; want 30%% pruned or more", total)
	}
	if total.missed == 0 {
		t.Error("no deleted barrier was missed, so equal buffers prove nothing")
	}
}

func pruneOnDriver(t *testing.T, source string, mutate bool) pruneTally {
	defer func() {
		if t.Failed() {
			t.Log(source)
		}
	}()
	before := compile(t, legacy, source)
	after := mustRewrite(t, before, rewrite.Options{Prune: true}, "prune")
	want := onDriver(t, before)
	if !reflect.DeepEqual(onDriver(t, after), want) {
		t.Fatal("pruning changed the buffers")
	}
	tally := pruneTally{before: waits(t, before), left: waits(t, after)}
	if mutate {
		tally.deleted, tally.missed = tally.left, missedBarriers(t, after, want)
	}
	return tally
}
