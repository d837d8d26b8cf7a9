package spirv_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range judge.FuzzSeeds(f) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := spirv.Decode(data)
		if err != nil {
			if e, ok := errors.AsType[*spirv.FormatError](err); !ok || e.Offset > len(data) {
				t.Fatalf("%v has no offset in the input", err)
			}
			return
		}
		if !bytes.Equal(m.Encode(), data) {
			t.Fatal("the module encodes differently")
		}
		for in := range m.All() {
			next := 0
			for o := range in.Operands() {
				if o.Arg != next || o.Len < 1 {
					t.Fatalf("%v: operand %+v does not follow word %d", in.Op(), o, next)
				}
				next += o.Len
			}
			if next != len(in.Args()) || m.At(in.Offset()) != in {
				t.Fatalf("%v at %d: operands cover %d of %d words", in.Op(), in.Offset(), next, len(in.Args()))
			}
		}
	})
}
