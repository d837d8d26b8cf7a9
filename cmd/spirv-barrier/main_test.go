package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){programName: main})
}

// testKey finds the running test among a script's values, for the judges.
type testKey struct{}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("BLUR", filepath.Join(judge.Root(), "fixtures", "blur.spv"))
			env.Setenv("HIDDEN", "a\u009b\u202e\u200bz")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":       exits,
			"fixture":     fixture,
			"module":      module,
			"compile":     compile,
			"disassemble": disassemble,
			"sarif":       validSARIF,
			"validate":    spirvVal,
		},
	})
}

// exits CODE PROGRAM ARG... is exec with an exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// module FILE BARRIER... assembles a compute shader with barriers such as
// 2/2/72, 1/72 for a fence, or 2/2/spec for a specialization constant.
func module(ts *testscript.TestScript, _ bool, args []string) {
	var constants, body bytes.Buffer
	for _, b := range args[1:] {
		operands := strings.Split(b, "/")
		body.WriteString(map[int]string{2: "OpMemoryBarrier", 3: "OpControlBarrier"}[len(operands)])
		for _, operand := range operands {
			id := "%c" + operand
			body.WriteString(" " + id)
			if operand != "spec" && !strings.Contains(constants.String(), id+" ") {
				constants.WriteString(id + " = OpConstant %uint " + operand + "\n")
			}
		}
		body.WriteString("\n")
	}
	text := `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 64 1 1
OpName %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%cspec = OpSpecConstant %uint 264
` + constants.String() + `%main = OpFunction %void None %signature
%entry = OpLabel
` + body.String() + `OpReturn
OpFunctionEnd`
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, judge.Assemble(testOf(ts), text, "spv1.3"), 0o666))
}

// compile GLSL FILE FLAG... compiles a compute shader with glslang.
func compile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec(judge.Tool(testOf(ts), "glslang"), append([]string{"-V", args[0], "-o", args[1]}, args[2:]...)...))
}

// disassemble FILE TEXT writes what spirv-dis prints.
func disassemble(ts *testscript.TestScript, _ bool, args []string) {
	text := judge.Disassemble(testOf(ts), []byte(ts.ReadFile(args[0])), "--raw-id")
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}

// validate FILE requires that spirv-val accepts the file.
func spirvVal(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(judge.Validate(testOf(ts), []byte(ts.ReadFile(args[0])), "vulkan1.1"))
}

func testOf(ts *testscript.TestScript) testing.TB {
	t, ok := ts.Value(testKey{}).(testing.TB)
	if !ok {
		ts.Fatalf("the script is not running under go test")
	}
	return t
}

// fixture copies a file from below fixtures/: fixture FROM TO.
func fixture(ts *testscript.TestScript, _ bool, args []string) {
	data, err := os.ReadFile(filepath.Join(judge.Root(), "fixtures", args[0]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o666))
}
