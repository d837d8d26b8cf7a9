package load

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestJoinedModules(t *testing.T) {
	m := shader(t)
	n := len(m)
	for name, c := range map[string]struct{ file, want string }{
		"end to end":       {m + swapped(m) + m, fmt.Sprintf("0x0 %#x %#x", n, 2*n)},
		"padded":           {m + "\x00" + m + "\x00\x00\x00\x00\x00", fmt.Sprintf("0x0 %#x", n+1)},
		"alone and padded": {m + "\x00\x00\x00\x00", "!"},
		"first cut":        {m[:n-18] + m, fmt.Sprintf("0x0! %#x", n-18)},
		"last cut":         {m + m[:8], fmt.Sprintf("0x0 %#x!", n)},
		"bad version":      {m + m[:4] + "oops" + m[8:] + m, fmt.Sprintf("0x0 %#x! %#x", n, 2*n)},
		"bad first magic":  {"\x00" + m[1:] + m, fmt.Sprintf("0x0! %#x", n)},
		"bad only magic":   {"\x00" + m[1:], "!"},
		"junk before":      {"\x01\x02" + m, "0x0! 0x2"},
		"junk":             {"\x01\x02" + littleMagic + "\x00\x00\x01\x00 and so on, and so on", "?"},
		"header in a literal": {
			m + "\xFF\x7F\x08\x00" + tinyBytes, "",
		},
	} {
		t.Run(name, func(t *testing.T) { wantMembers(t, c.file, Options{}, c.want) })
	}
}

func TestLimitAppliesToEachMember(t *testing.T) {
	small, large := shader(t), largeShader(t, 3*chunkSize)
	opts := Options{MaxSize: int64(len(small))}
	padding := strings.Repeat("\x00", 2*headSize)
	second := len(small) + len(padding)
	want := fmt.Sprintf("0x0 %#x> %#x", second, second+len(large))
	wantMembers(t, small+padding+large+small, opts, want, small)
	wantMembers(t, arrayOf("a", small)+arrayOf("b", large)+arrayOf("c", small), opts, "a b> c", small)
	wantMembers(t, archiveOf("a", small, "b", large, "c", small), opts, "a b> c", small)
	wantMembers(t, large, opts, ">")
}

func TestHeaderAcrossChunks(t *testing.T) {
	m := shader(t)
	for second := chunkSize - signatureSize - 1; second <= chunkSize+1; second++ {
		wantMembers(t, m+strings.Repeat("\x00", second-len(m))+m, Options{}, fmt.Sprintf("0x0 %#x", second), m)
	}
}

func TestEndlessStreamsEnd(t *testing.T) {
	for _, c := range [][2]string{
		{"", "\x00"}, {"", "just some text\n"}, {"/*", " "}, {"; assembly", "\n"}, {tinyBytes, "\x00\x00\x01\x00"},
		{"{" + tinyWords, ",0x00010000"}, {"\x7FELF", "\x00"}, {fossilizeMagic, "0"},
	} {
		file := io.MultiReader(strings.NewReader(c[0]), repeating(c[1]))
		if got := outline(slices.Collect(Members(file, Options{MaxSize: 1000}))); got != ">" {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestLongStreamTakesLittleMemory(t *testing.T) {
	m := shader(t)
	for _, unit := range []string{m + strings.Repeat("\x00", 8<<10), arrayOf("a", m) + strings.Repeat(" ", 8<<10)} {
		file := repeating(unit)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		left := 2 * minPatience / len(unit)
		for member := range Members(file, Options{MaxSize: 1000}) {
			if member.Err != nil {
				t.Fatal(member.Err)
			}
			left--
			if left == 0 {
				break
			}
		}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > minPatience {
			t.Errorf("allocated %d bytes for %d", used, 2*minPatience)
		}
	}
}

func TestReadFailsMidway(t *testing.T) {
	m := shader(t)
	for file, want := range map[string]string{
		m + m + strings.Repeat("\x00", headSize):                              fmt.Sprintf("0x0 %#x*", len(m)),
		arrayOf("a", m) + strings.Repeat(" ", headSize):                       "a (rest)*",
		arrayOf("a", m) + strings.Repeat(" ", headSize) + "b = {" + tinyWords: "a b*",
	} {
		r := io.MultiReader(strings.NewReader(file), iotest.ErrReader(errors.New("the disk is gone")))
		if got := outline(slices.Collect(Members(r, Options{}))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
