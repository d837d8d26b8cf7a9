package load

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func pack(order binary.ByteOrder, parts ...any) string {
	var data []byte
	for _, part := range parts {
		if text, ok := part.(string); ok {
			part = []byte(text)
		}
		var err error
		data, err = binary.Append(data, order, part)
		if err != nil {
			panic(err)
		}
	}
	return string(data)
}

// elfOf returns an object with one section of data, and a symbol for the first size bytes of that.
func elfOf(name, data string, size int) string {
	const namesAt = 64 + 4*64 + elf.Sym64Size
	header := elf.Header64{Type: uint16(elf.ET_REL), Shoff: 64, Shnum: 4}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	return pack(binary.LittleEndian, header, []elf.Section64{
		{},
		{Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC), Off: uint64(namesAt + len(name) + 1), Size: uint64(len(data))},
		{Type: uint32(elf.SHT_SYMTAB), Off: 64 + 4*64, Size: elf.Sym64Size, Link: 3},
		{Type: uint32(elf.SHT_STRTAB), Off: namesAt},
	}, elf.Sym64{Info: byte(elf.STT_OBJECT), Shndx: 1, Size: uint64(size)}, name+"\x00", data)
}

func coffOf(name, data string) string {
	const dataAt = 60
	return pack(binary.LittleEndian,
		pe.FileHeader{
			Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 1,
			PointerToSymbolTable: uint32(dataAt + len(data)), NumberOfSymbols: 1,
		},
		pe.SectionHeader32{PointerToRawData: dataAt, SizeOfRawData: uint32(len(data))},
		data, pe.COFFSymbol{Name: [8]byte{4: 4}, SectionNumber: 1}, uint32(len(name)+5), name+"\x00")
}

func machOOf(name, data string) string {
	const symbolsAt = 28 + 56 + 68 + 24
	return pack(binary.LittleEndian,
		macho.FileHeader{Magic: macho.Magic32, Ncmd: 2},
		macho.Segment32{Cmd: macho.LoadCmdSegment, Len: 56 + 68, Nsect: 1},
		macho.Section32{Addr: 16, Offset: uint32(symbolsAt + 12 + len(name) + 1), Size: uint32(len(data))},
		macho.SymtabCmd{Cmd: macho.LoadCmdSymtab, Len: 24, Symoff: symbolsAt, Nsyms: 1, Stroff: symbolsAt + 12},
		macho.Nlist32{Type: 0x0F, Sect: 1, Value: 16}, name+"\x00", data)
}

func fatOf(a, b string) string {
	return pack(binary.BigEndian, fatMagic, uint32(2), []macho.FatArchHeader{
		{Cpu: macho.CpuAmd64, Offset: 48, Size: uint32(len(a))},
		{Cpu: macho.CpuArm64, Offset: uint32(48 + len(a)), Size: uint32(len(b))},
	}, a, b)
}

// archiveOf takes names and contents in turn.
func archiveOf(files ...string) string {
	archive := archiveMagic
	for file := range slices.Chunk(files, 2) {
		archive += fmt.Sprintf("%-48s%-10d`\n%s%s", file[0], len(file[1]), file[1], "\n"[:len(file[1])%2])
	}
	return archive
}

type objectCase struct{ file, want string }

func objectCases(t testing.TB) map[string]objectCase {
	m := shader(t)
	n := len(m)
	const likeCode = "\xFD\x00\x01\x00\x38\x00\x01\x00\x08\x00\x04\x00" // OpReturn, OpFunctionEnd, OpLine
	stripped := func(data string) string { return elf.ELFMAG + data }
	return map[string]objectCase{
		"ELF":                   {elfOf("_ZN2ns4blurE", m+likeCode, n), "ns::blur"},
		"two in a symbol":       {elfOf("all", m+m, 2*n), fmt.Sprintf("all all+%#x", n)},
		"symbol cuts":           {elfOf("blur", m, n-8), "blur!"},
		"COFF":                  {coffOf("?blur@ns@@3QBIB", m+likeCode), "ns::blur"},
		"Mach-O":                {machOOf("__ZL4blur", m), "blur"},
		"universal":             {fatOf(machOOf("_a", m), archiveOf("b.o/", stripped(m))), "a arm64/b.o+0x4"},
		"data follows":          {stripped(m + likeCode + likeCode), "0x4"},
		"big-endian, unaligned": {stripped("x" + swapped(m) + "text"), "0x5"},
		"cut in a function":     {stripped(m[:n-8] + "\x00\x00\x00\x00" + m), fmt.Sprintf("0x4! %#x", n)},
		"cut between functions": {stripped(m[:n-helperSize] + "other data"), "0x4!"},
		"cut before functions":  {stripped(m[:28]), "0x4!"},
		"stray magic":           {stripped(littleMagic + bigMagic + m[:headerSize] + likeCode), "?"},
		"GNU library": {
			archiveOf("/", "x", "//", "one.o/\na-rather-long-name.o/\n", "/7", stripped(m), "b.o/", elfOf("b", m, n), "c.o/", elfOf("b", m, n)),
			"a-rather-long-name.o+0x4 b b#2",
		},
		"BSD library":     {archiveOf("#1/8", "long.o\x00\x00"+stripped(m)), "long.o+0x4"},
		"damaged library": {archiveMagic + "oops" + m, "0x8+0x4"},
		"empty library":   {archiveMagic, "?"},
		"thin library":    {thinArchiveMagic, "?"},
	}
}

func TestObjects(t *testing.T) {
	m := shader(t)
	for name, c := range objectCases(t) {
		t.Run(name, func(t *testing.T) {
			if got := wantMembers(t, c.file, Options{}, c.want, m, swapped(m))[0].Form; got != Object {
				t.Errorf("got the form %q", got)
			}
		})
	}
}

func TestObjectInAFileThatIsPartlyRead(t *testing.T) {
	m := largeShader(t, headSize)
	file := fileWith(t, "skip"+elfOf("blur", m, len(m)))
	if _, err := file.Seek(4, io.SeekStart); err != nil {
		t.Fatal(err)
	}
	if got := outline(slices.Collect(Members(file, Options{}))); got != "blur" {
		t.Errorf("got %q", got)
	}
}

var cross = flag.Bool("cross", false, "also link executables for other systems, which builds their runtimes")

// A real linker judges the reading of the tables.
func TestExecutables(t *testing.T) {
	targets := []string{runtime.GOOS + "/" + runtime.GOARCH}
	if *cross {
		targets = append(targets, "linux/mips", "windows/amd64", "darwin/arm64")
	}
	m := shader(t)
	dir := t.TempDir()
	program := "package main\nvar blur = [...]byte{" + list([]byte(m), "%d", 1) + "}\nfunc main() { println(&blur) }\n"
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(program), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, target := range targets {
		system, arch, _ := strings.Cut(target, "/")
		build := exec.Command("go", "build", "-o", "program", "main.go")
		build.Dir = dir
		build.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0", "GOFLAGS=")
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", target, err, output)
		}
		data, err := os.ReadFile(filepath.Join(dir, "program"))
		if err != nil {
			t.Fatal(err)
		}
		wantMembers(t, string(data), Options{}, "main.blur", m)
	}
}

func TestDemangle(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZL4name": "name", "_ZN2nsL4nameE": "ns::name", "_ZN12_GLOBAL__N_14nameE": "name",
		"_ZN3app4BLUR17h0123456789abcdefE": "app::BLUR", "?name@@3QBIB": "name",
		"_ZN1SIiE4nameE": "_ZN1SIiE4nameE", "_Z9a": "_Z9a", "_Z": "_Z", "plain": "plain",
	} {
		if got := demangle(symbol); got != want {
			t.Errorf("%s: got %s, want %s", symbol, got, want)
		}
	}
}

func FuzzObjects(f *testing.F) {
	for _, c := range objectCases(f) {
		f.Add([]byte(c.file))
	}
	f.Add([]byte(shader(f) + "\x00\x00" + swapped(shader(f))))
	f.Fuzz(checkContract)
}
