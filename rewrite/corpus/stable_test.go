package corpus_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
)

// Manifests hold seeds, so these digests are those of the first release, and
// are never brought up to date. No module here comes from an outside tool.

func wantDigest(t *testing.T, name string, modules [][]byte, want string) {
	t.Helper()
	all := sha256.New()
	for _, module := range modules {
		all.Write(module)
	}
	if got := fmt.Sprintf("%x", all.Sum(nil)[:8]); got != want {
		t.Errorf("%s: %d modules have the digest %s, want %s", name, len(modules), got, want)
	}
}

func TestGeneratedModulesNeverChange(t *testing.T) {
	for kind, want := range map[corpus.Kind]string{
		corpus.Safe:       "701295861e263d82",
		corpus.Divergent:  "7dc58110e7e981a3",
		corpus.Unproven:   "8d18594a00ebac91",
		corpus.Racy:       "545e0936d86b3965",
		corpus.OtherStage: "115a184a8770e221",
		corpus.Invalid:    "ad24106aca6e0f22",
	} {
		var modules [][]byte
		for _, s := range generate(1<<40, 500, kind) {
			modules = append(modules, s.Binary)
		}
		wantDigest(t, string(kind), modules, want)
	}
}

func TestMutantsNeverChange(t *testing.T) {
	byEdit := map[corpus.Edit][][]byte{}
	mutate := func(binary []byte, env string, start, seeds int) {
		mutants, err := mutantsOf(t, binary, env, start, seeds)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range mutants {
			byEdit[m.Edit] = append(byEdit[m.Edit], m.Binary)
		}
	}
	withLines, err := os.ReadFile(filepath.Join(judge.Root(), "fixtures", "blur.spv"))
	if err != nil {
		t.Fatal(err)
	}
	loops, err := asm.Assemble([]byte(loopsInOneBlock), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	mutate(withLines, "", 0, 300)
	mutate(loops, "", 0, 300)
	for i, s := range generate(13, 100, corpus.Safe, corpus.Divergent, corpus.OtherStage) {
		if len(s.Barriers) > 0 {
			mutate(s.Binary, s.TargetEnv, 1000*i, 30)
		}
	}
	for edit, want := range map[corpus.Edit]string{
		corpus.ChangeOperand:    "78910d114ffd9f71",
		corpus.IllegalOperand:   "77419b6c8bb92271",
		corpus.Delete:           "2837e528de473822",
		corpus.Duplicate:        "2933611a48e326da",
		corpus.Move:             "4641f83cf2ba884a",
		corpus.TrueCondition:    "850a608e437f1a09",
		corpus.UniformCondition: "16b4471076c23fb4",
		corpus.VaryingCondition: "b814d488535ed0c5",
		corpus.Split:            "c59580f4a198d371",
		corpus.Fuse:             "e2d93900b7e1aca8",
	} {
		wantDigest(t, string(edit), byEdit[edit], want)
	}
}
