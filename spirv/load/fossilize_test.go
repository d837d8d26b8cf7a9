package load

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const fossilizeHeader = fossilizeMagic + "\x00\x00\x00\x06"

func entryOf(tag entryTag, id hash, how compression, content string) string {
	payload, crc := []byte(content), uint32(0)
	if how == deflated {
		var packed bytes.Buffer
		w := zlib.NewWriter(&packed)
		_, _ = w.Write(payload)
		_ = w.Close()
		payload = packed.Bytes()
		crc = crc32.ChecksumIEEE(payload)
	}
	sizes := []uint32{uint32(len(payload)), uint32(how), crc, uint32(len(content))}
	return pack(binary.LittleEndian, fmt.Sprintf("%024x%v", tag, id), sizes, payload)
}

func moduleEntry(id hash, how compression, module string) string {
	var varints []byte
	for w := range slices.Chunk([]byte(module), wordSize) {
		varints = binary.AppendUvarint(varints, uint64(binary.LittleEndian.Uint32(w)))
	}
	text := fmt.Sprintf(`{"shaderModules":{"%v":{"varintOffset":0,"varintSize":%d,"codeSize":%d}}}`, id, len(varints), len(module))
	return entryOf(moduleTag, id, how, text+"\x00"+string(varints))
}

func computeEntry(id, module hash, more string) string {
	text := fmt.Sprintf(`{"computePipelines":{"%v":{"stage":{"stage":32,"module":"%v"%s}}}}`, id, module, more)
	return entryOf(computeTag, id, stored, text)
}

func TestThreePipelines(t *testing.T) {
	members := wantMembers(t, container(t, "three-pipelines.foz"), Options{}, "fc86e2bb3c81885f fc86e2bb3c81885f 3454363397b74037")
	for i, want := range []Pipeline{
		{"e39c2bcd8cf58bdb", map[uint32]uint64{0: 16, 1: 8}, 0},
		{"9e5404d4ec542b2b", map[uint32]uint64{0: 64, 1: 8}, 0},
		{"cab473b427408023", map[uint32]uint64{0: 64, 1: 3}, 8},
	} {
		if got := members[i]; got.Form != Fossilize || !reflect.DeepEqual(*got.Pipeline, want) {
			t.Errorf("got %v with %+v, want %+v", got.Form, got.Pipeline, want)
		}
	}
}

// fossilizeCases maps a name to entries and their outline, in which hashes lack their leading zeros.
func fossilizeCases(t testing.TB) map[string]objectCase {
	m := shader(t)
	a, useA := moduleEntry(0xA, stored, m), computeEntry(1, 0xA, "")
	b, useB := moduleEntry(0xB, deflated, m), computeEntry(2, 0xB, "")
	graphics := func(stages string) string {
		return entryOf(graphicsTag, 3, stored, `{"graphicsPipelines":{"3":{"stages":[`+stages+`]}}}`)
	}
	const outside = `,"specializationInfo":{"data":"AAAA","mapEntries":[{"offset":0,"size":4,"constantID":0}]}`
	return map[string]objectCase{
		"any order":      {useA + b + a + useB + useA, "a b"},
		"cut last entry": {a + useA + b + useB[:70], "a"},
		"missing module": {useB + a + useA, "b! a"},
		"bad checksum":   {b[:len(b)-9] + "x" + b[len(b)-8:] + useB + a + useA, "b! a"},
		"bad JSON":       {entryOf(computeTag, 4, stored, "{") + a + useA, "pipeline-4! a"},
		"bad constant":   {a + computeEntry(2, 0xA, outside) + useA, "a! a"},
		"bad entry":      {a + useA + strings.Repeat("x", 99), "a (rest)!"},
		"task and mesh":  {a + b + graphics(`{"stage":64,"module":"a"},{"stage":128,"module":"b"},{"stage":16,"module":"c"}`), "a b"},
		"one for both":   {a + graphics(`{"stage":64,"module":"a"},{"stage":128,"module":"a"}`), "a a#2"},
		"only vertices":  {a + graphics(`{"stage":1,"module":"a"}`), "?"},
	}
}

func TestFossilize(t *testing.T) {
	long := strings.NewReplacer("pipeline-4", "pipeline-"+hash(4).String(), "a", hash(0xA).String(), "b", hash(0xB).String())
	for name, c := range fossilizeCases(t) {
		t.Run(name, func(t *testing.T) { wantMembers(t, fossilizeHeader+c.file, Options{}, long.Replace(c.want), shader(t)) })
	}
	wantMembers(t, fossilizeMagic+"\x00\x00\x00\x07", Options{}, "(rest)!")
}

func TestFossilizeBombs(t *testing.T) {
	m := shader(t)
	rest := computeEntry(1, 0xA, "") + moduleEntry(0xB, stored, m) + computeEntry(2, 0xB, "")
	bomb := moduleEntry(0xA, deflated, m+strings.Repeat("\x00", 8<<20))
	wantMembers(t, fossilizeHeader+bomb+rest, Options{MaxSize: int64(len(m))}, "000000000000000a> 000000000000000b")
	wantMembers(t, fossilizeHeader+bomb+rest, Options{}, "000000000000000a! 000000000000000b")

	understated := bomb[:52] + "\x00\x01\x00\x00" + bomb[56:]
	wantMembers(t, fossilizeHeader+understated+rest, Options{}, "000000000000000a! 000000000000000b")
	spaces := entryOf(moduleTag, 0xA, deflated, strings.Repeat(" ", 8<<20))
	wantMembers(t, fossilizeHeader+spaces+rest, Options{}, "000000000000000a! 000000000000000b")
}

func FuzzFossilize(f *testing.F) {
	for _, c := range fossilizeCases(f) {
		f.Add([]byte(fossilizeHeader + c.file))
	}
	f.Add([]byte(container(f, "three-pipelines.foz")))
	f.Fuzz(checkContract)
}
