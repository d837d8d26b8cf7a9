package rewrite_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

var inserting = rewrite.Options{FixRaces: true, InsertBarriers: true}

// withoutWaits deletes a module's control barriers.
func withoutWaits(t testing.TB, module []byte) []byte {
	t.Helper()
	a := analyze(t, module)
	e := a.Module().Edit()
	for b := range a.Barriers() {
		if !b.Fence {
			e.Delete(a.Module().At(b.Offset))
		}
	}
	m, err := e.Module()
	if err != nil {
		t.Fatal(err)
	}
	return m.Encode()
}

func insertionsOf(result rewrite.Result) []rewrite.Change {
	return slices.DeleteFunc(changesOf(result), func(c rewrite.Change) bool { return !c.Inserted })
}

// racesIn returns the races that a rewrite reports as left.
func racesIn(result rewrite.Result) []validate.Finding {
	return slices.DeleteFunc(result.Check(), func(f validate.Finding) bool {
		return f.Rule != "data-race" && f.Rule != "barrier-too-weak"
	})
}

func whyLeft(race validate.Finding) string { return race.Notes[len(race.Notes)-1].Message }

// Each shader is right as it is written, and has to come back when it has lost its barriers.
// A line that starts with ">" is one that a new barrier goes ahead of.
var lostBarriers = []struct{ name, barriers, body string }{
	{"one for two variables", "2/2/264", `
		a[t] = t;
		b[t] = t + 1; barrier();
		> data[t] = a[63 - t];
		data[t] += b[t ^ 40];`},
	{"only the classes that are raced for", "2/2/264 2/1/72 2/1/328", `
		a[t] = t; barrier();
		> mail[t] = a[63 - t]; controlBarrier(2, 2, 64, 8);
		> b[t] = mail[t ^ 32];
		mail[t + 64] = b[t]; controlBarrier(2, 2, 320, 8);
		> data[t] = b[t ^ 32] + mail[127 - t];`},
	{"outside the loops", "2/2/264", `
		for (uint i = 0; i < n; i++) a[t] = t + i;
		barrier();
		> uint x = 0; for (uint i = 0; i < n; i++)
			x += a[(t + 20 * i) % 64];
		data[t] = x;`},
	{"around a back edge", "2/2/264 2/2/264", `
		uint x = t;
		for (uint i = 0; i < n; i++) {
			> a[t] = x; barrier();
			> x += a[63 - t]; barrier();
		}
		data[t] = x;`},
	{"two buffers in turn", "2/2/264", `
		shared uint c[2][64]; ---
		uint x = t;
		for (uint i = 0; i < 4; i++) {
			c[i & 1][t] = x; barrier();
			> x += c[i & 1][63 - t];
		}
		data[t] = x;`},
	{"one in a loop serves what is ahead of it", "2/2/264", `
		a[t] = t;
		for (uint s = 32; s > 0; s >>= 1) {
			> barrier(); if (t < s)
				a[t] += a[t + s];
		}
		if (t == 0) data[0] = a[0];`},
	{"inside a callee and between its calls", "2/2/264 2/2/264", `
		uint mirror(uint x) {
			> barrier(); a[t] = x;
			> barrier(); return a[63 - t];
		} ---
		data[t] = mirror(mirror(mirror(t) + t) * t);`},
	{"between two callees", "2/2/264", `
		void put() { if (t < 60) a[t] = t; }
		uint get() { return t > 3 ? a[63 - t] : 0; } ---
		put(); barrier();
		> data[t] = get();`},
	{"a flag that ends the loop", "2/2/264 2/2/264", `
		uint x = 0;
		for (uint i = 0; i < 9; i++) {
			> barrier(); if (t == 63) count = i;
			> barrier(); if (count == n) break;
			x += t;
		}
		data[t] = x;`},
	{"one in a loop makes one outside needless", "2/2/264", `
		shared uint c[2][64]; ---
		uint x = 0;
		b[t] = t;
		for (uint i = 0; i < 2; i++) {
			c[i][t] = t + i; barrier();
			> x += c[i][63 - t];
		}
		data[t] = x + b[63 - t];`},
	{"no split where there is room outside", "2/2/264", `
		if (t < 48) a[t] = t;
		barrier();
		> if (t < 48)
			data[t] = a[47 - t];`},
	{"a spin that waits for nothing behind it", "2/2/264", `
		if (t == 63) {
			while (mail[0] == 0) {}
			count = 7;
		}
		barrier();
		> data[t] = count;`},
	{"behind its fence", "2/1/328", `
		a[t] = t; memoryBarrierBuffer(); barrier();
		> data[t] = source[t];
		data[t] += a[63 - t];`},
}

func TestLostBarriersComeBack(t *testing.T) {
	for _, c := range lostBarriers {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			good := compile(t, legacy, strings.ReplaceAll(c.body, "\t> ", "\t/*>*/"), "-g")
			if added := insertionsOf(apply(t, good, inserting)); len(added) > 0 {
				t.Errorf("the right shader gets %+v", added)
			}
			bad := withoutWaits(t, good)
			result := expect(t, bad, inserting, c.barriers, "")
			var got []string
			for _, change := range insertionsOf(result) {
				got = append(got, change.After.String())
				if !strings.Contains(change.Source.Text, "/*>*/") {
					t.Errorf("a barrier goes ahead of %q", change.Source.Text)
				}
			}
			if strings.Join(got, " ") != c.barriers {
				t.Errorf("the account has %v", got)
			}
			want := onDriver(t, good)
			wantCured(t, result, want)
			pruning := inserting
			pruning.Prune = true
			wantCured(t, apply(t, judge.Optimize(t, bad), pruning), want)
		})
	}
}

func TestBranchesAreSplitAroundNewBarriers(t *testing.T) {
	for _, c := range []struct{ name, bad, good, barriers string }{
		{
			"branch",
			"if (t < 48) { a[t] = source[t]; data[t] = a[47 - t]; }",
			"if (t < 48) a[t] = source[t]; barrier(); if (t < 48) data[t] = a[47 - t];",
			"2/2/264",
		},
		{
			"return ahead of a loop",
			"if (t >= 48) return; for (uint i = 0; i < 3; i++) { a[t] = data[t]; data[t] += a[47 - t]; }",
			`for (uint i = 0; i < 3; i++) {
				if (t < 48) a[t] = data[t]; barrier();
				if (t < 48) data[t] += a[47 - t]; barrier();
			}`,
			"2/2/264 2/2/264",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			bad, want := compile(t, legacy, c.bad), onDriver(t, compile(t, legacy, c.good))
			wantCured(t, expect(t, bad, inserting, c.barriers, ""), want)
			wantCured(t, apply(t, judge.Optimize(t, bad), inserting), want)
		})
	}
}

// Every exchange races with every other, and a run keeps only some of those races.
func TestManyMissingBarriers(t *testing.T) {
	t.Parallel()
	const exchanges = 70
	for _, c := range []struct {
		exchange string
		barriers int
	}{
		{"if (t < 2) a[t] = x; if (t < 2) x += a[1 - t];", 2*exchanges - 1},
		{"x += swap(x);", 2},
	} {
		const start = "uint swap(uint x) { b[t] = x; return b[t ^ 1]; } --- uint x = t;"
		module := compile(t, legacy, start+strings.Repeat(c.exchange, exchanges)+"data[t] = x;")
		result, err := rewrite.Apply(analyze(t, module), inserting)
		if err != nil {
			t.Fatal(err)
		}
		if left := racesIn(result); result.Changed != c.barriers || len(left) > 0 {
			t.Errorf("%s: %d barriers, and %d races left", c.exchange, result.Changed, len(left))
		}
	}
}

// wantCured asks the search for races, spirv-val and a driver about a result.
func wantCured(t *testing.T, result rewrite.Result, buffers [][]uint32) {
	t.Helper()
	for _, f := range validate.Check(barrier.Analyze(result.Module, spirv.Env{}), validate.Options{Races: true}) {
		if f.Severity > validate.SeverityNote {
			t.Errorf("left: %s", f.Message)
		}
	}
	after := result.Module.Encode()
	if err := judge.Validate(t, after, "vulkan1.2"); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(onDriver(t, after), buffers) {
		t.Error("the buffers differ from those of the right shader")
	}
}

func TestRacesThatNoBarrierCuresAreLeft(t *testing.T) {
	for _, c := range []struct{ name, model, body, reason string }{
		{"one word", legacy, "for (uint i = 0; i < 3; i++) count = t + i;", "in the same instruction"},
		{"update", legacy, "if (t == 99) count = 0; for (uint i = 0; i < 3; i++) count += 1;", "takes an atomic"},
		{"histogram", legacy, "a[source[t] % 64]++;", "takes an atomic"},
		{"two arms", legacy, "if (t < 32) a[t] = t; else data[t] = a[t - 32];", "two arms"},
		{"varying loop", legacy, "for (uint i = 0; i < t; i++) { a[t] = i; data[t] += a[t - 1]; }", "leave early"},
		{"spin", legacy, "if (t == 63) { while (mail[0] == 0) {} count = 7; } mail[t + 1] = count;", "deadlock"},
		{"divergent", legacy, "if (t < 48) { a[t] = t; data[t] = a[47 - t]; barrier(); }", "older barrier"},
		{"private", vulkanModel, "data[t] = t; a[t] = data[63 - t];", "private access"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := apply(t, compile(t, c.model, c.body), inserting)
			left := racesIn(result)
			says := func(f validate.Finding) bool { return strings.Contains(whyLeft(f), c.reason) }
			if result.Changed > 0 || !slices.ContainsFunc(left, says) {
				t.Errorf("got %+v and %+v", changesOf(result), left)
			}
		})
	}
}

func TestInsertedBarriersAreInTheProfile(t *testing.T) {
	t.Parallel()
	images := compile(t, legacy, "imageStore(image, ivec2(t), uvec4(t)); data[t] = imageLoad(image, ivec2(t ^ 1)).x;")
	buffers := compile(t, vulkanModel, `layout(binding = 5) nonprivate buffer N { uint x[]; }; ---
		x[t] = t; data[t] = x[63 - t];`)
	for _, c := range []struct {
		module   []byte
		profile  barrier.Profile
		barriers string
	}{
		{images, barrier.Portable, ""},
		{images, barrier.WGSL, "2/2/2056"},
		{images, barrier.Native, "2/2/2056"},
		{buffers, barrier.Portable, "2/2/24648"},
		{buffers, barrier.WGSL, ""},
	} {
		opts := inserting
		opts.Profile = c.profile
		left := racesIn(expect(t, c.module, opts, c.barriers, ""))
		if c.barriers != "" && len(left) > 0 {
			t.Errorf("%v: left %+v", c.profile, left)
		}
		if c.barriers == "" && (len(left) != 1 || !strings.Contains(whyLeft(left[0]), "--profile native")) {
			t.Errorf("%v: got %+v", c.profile, left)
		}
	}
}

func TestStrengtheningComesBeforeInserting(t *testing.T) {
	t.Parallel()
	module := compile(t, legacy, `
		mail[t] = t; barrier(); a[t] = mail[63 - t];
		if (gl_SubgroupID < 99) controlBarrier(3, 3, 256, 8);
		data[t] = a[63 - t];`)
	opts := inserting
	opts.Profile = barrier.Native
	if left := racesIn(expect(t, module, opts, "2/2/328 3/3/264 2/2/264", "")); len(left) > 0 {
		t.Errorf("left: %+v", left)
	}
}

// The accesses stand as close as can be to phis, a merge, debug information and a sampled image.
func TestInsertionKeepsClearOfWhatBelongsTogether(t *testing.T) {
	t.Parallel()
	module := compile(t, legacy, `
		layout(binding = 5) uniform utexture2D picture;
		layout(binding = 6) uniform sampler filtering; ---
		uint x = 0;
		for (uint i = 0; i < n; i++) {
			x += a[63 - t];
			a[t] = x;
		}
		data[t] = textureLod(usampler2D(picture, filtering), vec2(b[t] = x, b[t ^ 1]), 0).x;`, "-gVS")
	for _, bad := range [][]byte{module, judge.Optimize(t, module)} {
		result := apply(t, bad, inserting)
		if err := judge.Validate(t, result.Module.Encode(), "vulkan1.2"); err != nil {
			t.Error(err)
		}
		open := false
		for line := range strings.Lines(judge.Disassemble(t, result.Module.Encode())) {
			open = strings.Contains(line, "OpSampledImage") || open && !strings.Contains(line, "OpImageSample")
			if open && strings.Contains(line, "OpControlBarrier") {
				t.Error("a barrier parts a sampled image from its use")
			}
		}
		for _, change := range insertionsOf(result) {
			if change.Source.Line == 0 {
				t.Errorf("%+v has no line", change)
			}
		}
		if len(insertionsOf(result)) < 2 {
			t.Errorf("got %+v", changesOf(result))
		}
	}
}
