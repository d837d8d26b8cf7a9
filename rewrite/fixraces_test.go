package rewrite_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

func racesLeft(result rewrite.Result, profile barrier.Profile) []validate.Finding {
	return validate.Check(barrier.Analyze(result.Module, spirv.Env{}), validate.Options{Profile: profile, Races: true})
}

func TestFixRaces(t *testing.T) {
	mail := func(between string) string { return "mail[t] = t;" + between + "data[t] = mail[63 - t];" }
	shared := func(between string) string { return "a[t] = t;" + between + "data[t] = a[63 - t];" }
	many := func(text string) string { return strings.TrimSpace(strings.Repeat(text+" ", 40)) }
	for _, c := range []struct{ name, model, body, portable, wgsl, native string }{
		{"strong enough", legacy, shared("barrier();"), "2/2/264", "2/2/264", "2/2/264"},
		{"buffer left out", legacy, mail("barrier();"), "2/1/328", "2/2/328", "2/2/328"},
		{"shared memory left out", legacy, shared("controlBarrier(2, 2, 64, 8);"), "2/1/328", "2/2/328", "2/2/328"},
		{"no semantics", legacy, shared("controlBarrier(2, 2, 0, 0);"), "2/2/264", "2/2/264", "2/2/264"},
		{"old glslang's barrier", legacy, mail("controlBarrier(2, 1, 0, 0);"), "2/1/328", "2/2/328", "2/2/328"},
		{"narrow memory scope", legacy, shared("controlBarrier(2, 3, 256, 8);"), "2/2/264", "2/2/264", "2/2/264"},
		{"subgroup barrier", legacy, shared("controlBarrier(3, 3, 256, 8);"), "2/2/264", "2/2/264", "2/2/264"},
		{"no acquire", legacy, "data[t] = t; memoryBarrierBuffer(); barrier(); a[t] = data[63 - t];", "2/1/328", "2/2/328", "1/72 2/2/328"},
		{"only the one at fault", legacy, shared("barrier();") + mail("barrier();"), "2/2/264 2/1/328", "2/2/264 2/2/328", "2/2/264 2/2/328"},
		{
			"not visible", vulkanModel, "layout(binding = 5) nonprivate buffer N { uint x[]; }; --- x[t] = t; controlBarrier(2, 2, 64, 8); data[t] = x[63 - t];",
			"2/2/24648", "", "2/2/24648",
		},
		{
			"one pair across many barriers", legacy, "void g(uint i) { mail[t ^ i] = t; } --- uint i = 0; g(i);" + many("barrier(); g(++i);"),
			many("2/1/328"), many("2/2/328"), many("2/2/328"),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			module := compile(t, c.model, c.body)
			for profile, want := range map[barrier.Profile]string{barrier.Portable: c.portable, barrier.WGSL: c.wgsl, barrier.Native: c.native} {
				if want == "" { // WGSL cannot say it
					expect(t, module, rewrite.Options{Profile: profile, FixRaces: true}, c.native, "MakeVisible")
					continue
				}
				result := expect(t, module, rewrite.Options{Profile: profile, FixRaces: true}, want, "")
				if left := racesLeft(result, profile); len(left) > 0 {
					t.Errorf("%v: %+v", profile, left)
				}
			}
		})
	}
}

func TestFixRacesAddsImages(t *testing.T) {
	module := compile(t, legacy, "imageStore(image, ivec2(t), uvec4(t)); barrier(); data[t] = imageLoad(image, ivec2(t ^ 1)).x;")
	for _, profile := range []barrier.Profile{barrier.WGSL, barrier.Native} {
		expect(t, module, rewrite.Options{Profile: profile, FixRaces: true}, "2/2/2312", "")
	}
	expect(t, module, rewrite.Options{FixRaces: true}, "2/2/2312", "mage")
}

func TestFixRacesLeavesWhatItCannotCure(t *testing.T) {
	for _, c := range []struct{ name, body, barriers, help string }{
		{"missing barrier", "a[t] = t; barrier();\nuint x = a[t ^ 1];\na[t] = x;", "2/2/264", "a barrier belongs between line "},
		{"divergent subgroup barrier", "a[t] = t; if (gl_SubgroupID < 99) controlBarrier(3, 3, 256, 8); data[t] = a[63 - t];", "3/3/264", "rewrite cannot safely"},
	} {
		result := expect(t, compile(t, legacy, c.body, "-g"), rewrite.Options{Profile: barrier.Native, FixRaces: true}, c.barriers, "")
		if left := racesLeft(result, barrier.Native); result.Changed > 0 || len(left) != 1 || !strings.Contains(left[0].Help, c.help) {
			t.Errorf("%s: got %+v and %+v", c.name, changesOf(result), left)
		}
	}
}

func TestAdviceOnWeakBarriersIsWhatRewriteDoes(t *testing.T) {
	const images = "imageStore(image, ivec2(t), uvec4(t)); barrier(); data[t] = imageLoad(image, ivec2(t ^ 1)).x;"
	for _, c := range []struct {
		profile    barrier.Profile
		body, help string
	}{
		{barrier.Portable, "a[t] = t; controlBarrier(3, 3, 2304, 8); data[t] = a[63 - t];", `^2/2/264 .* would do; see rewrite --fix-races$`},
		{barrier.Portable, images, `^2/2/2312 .* but no portable form orders images.* --profile native$`},
		{barrier.WGSL, images, `^2/2/2312 .* would do; see rewrite --fix-races$`},
		{barrier.WGSL, "data[t] = t; memoryBarrierBuffer(); barrier(); a[t] = data[63 - t];", `^rewrite makes it 2/2/328 `},
	} {
		m, err := spirv.Decode(compile(t, legacy, c.body))
		if err != nil {
			t.Fatal(err)
		}
		found := racesLeft(rewrite.Result{Module: m}, c.profile)
		if !slices.ContainsFunc(found, func(f validate.Finding) bool {
			return f.Rule == "barrier-too-weak" && regexp.MustCompile(c.help).MatchString(f.Help)
		}) {
			t.Errorf("%v, %s: got %+v", c.profile, c.body, found)
		}
	}
}
