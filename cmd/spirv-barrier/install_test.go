package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

func TestRecordedVersion(t *testing.T) {
	commit := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef"}
	for want, info := range map[string]debug.BuildInfo{
		"":                   {Main: debug.Module{Version: "(devel)"}},
		"v1.2.0":             {Main: debug.Module{Version: "v1.2.0"}},
		"0123456789ab":       {Settings: []debug.BuildSetting{commit, {Key: "vcs.modified", Value: "false"}}},
		"0123456789ab-dirty": {Settings: []debug.BuildSetting{commit, {Key: "vcs.modified", Value: "true"}}},
	} {
		if got := recordedVersion(&info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReleaseForThisPlatform(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("scripts/release runs on Linux and macOS")
	}
	t.Parallel()
	dir, name := t.TempDir(), "spirv-barrier-v1.2.3-"+runtime.GOOS+"-"+runtime.GOARCH
	succeed := func(env []string, program string, args ...string) string {
		t.Helper()
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = dir, env
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
		return string(out)
	}
	read := func(path ...string) []byte {
		t.Helper()
		data, err := os.ReadFile(filepath.Join(dir, filepath.Join(path...)))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}

	for out, zone := range map[string]string{"first": "UTC", "second": "Asia/Tokyo"} {
		env := append(os.Environ(), "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH, "SOURCE_DATE_EPOCH=1700000000", "TZ="+zone)
		succeed(env, filepath.Join(judge.Root(), "scripts", "release"), "v1.2.3", out)
	}
	archive := read("first", name+".tar.gz")
	if !bytes.Equal(archive, read("second", name+".tar.gz")) {
		t.Error("two builds differ")
	}
	if got, want := string(read("first", "SHA256SUMS")), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name); got != want {
		t.Errorf("SHA256SUMS holds %q, want %q", got, want)
	}

	succeed(nil, "tar", "-xzf", filepath.Join("first", name+".tar.gz"))
	dir = filepath.Join(dir, name)
	program, empty := filepath.Join(dir, programName), []string{}
	if got := succeed(empty, program, "--version"); !strings.HasPrefix(got, "spirv-barrier v1.2.3\n") {
		t.Errorf("--version prints %q", got)
	}
	succeed(empty, program, "rewrite", "fixtures/blur.spv", "-o", "portable.spv")
	succeed(empty, program, "check", "portable.spv")

	info, err := buildinfo.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	wanted := []string{"README.md", "LICENSE", "docs/commands.md", "licenses/go/LICENSE", "licenses/SPIRV-Headers/LICENSE"}
	for _, module := range info.Deps {
		wanted = append(wanted, "licenses/"+module.Path+"/*")
	}
	for _, pattern := range wanted {
		if found, _ := filepath.Glob(filepath.Join(dir, pattern)); len(found) == 0 {
			t.Errorf("the archive has no %s", pattern)
		}
	}
}
