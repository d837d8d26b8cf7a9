package spirv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// Env is a target environment, one of those that spirv-val's --target-env
// names. The zero Env stands for the default of each module; see [Env.For].
type Env struct {
	name    string
	version grammar.Version
}

var envs = [...]Env{
	{"vulkan1.0", grammar.V1_0}, {"vulkan1.1", grammar.V1_3}, {"vulkan1.2", grammar.V1_5},
	{"vulkan1.3", grammar.V1_6}, {"vulkan1.4", grammar.V1_6}, {"vulkan1.1spv1.4", grammar.V1_4},
	{"spv1.0", grammar.V1_0}, {"spv1.1", grammar.V1_1}, {"spv1.2", grammar.V1_2}, {"spv1.3", grammar.V1_3},
	{"spv1.4", grammar.V1_4}, {"spv1.5", grammar.V1_5}, {"spv1.6", grammar.V1_6},
	{"opencl1.2", grammar.V1_0}, {"opencl1.2embedded", grammar.V1_0},
	{"opencl2.0", grammar.V1_0}, {"opencl2.0embedded", grammar.V1_0},
	{"opencl2.1", grammar.V1_0}, {"opencl2.1embedded", grammar.V1_0},
	{"opencl2.2", grammar.V1_2}, {"opencl2.2embedded", grammar.V1_2},
	{"opengl4.0", grammar.V1_0}, {"opengl4.1", grammar.V1_0}, {"opengl4.2", grammar.V1_0},
	{"opengl4.3", grammar.V1_0}, {"opengl4.5", grammar.V1_0},
}

// Envs returns every environment that [ParseEnv] knows.
func Envs() []Env { return slices.Clone(envs[:]) }

// ParseEnv finds an environment by its name, such as "vulkan1.2".
func ParseEnv(name string) (Env, error) {
	var names []string
	for _, env := range envs {
		if env.name == name {
			return env, nil
		}
		names = append(names, env.name)
	}
	return Env{}, fmt.Errorf("unknown target environment %q; choose from %s", name, strings.Join(names, ", "))
}

// For returns e, or if e is zero the module's default: the lowest version of
// Vulkan that takes its SPIR-V version, or the universal rules for a Kernel module.
func (e Env) For(m *Module) Env {
	if e != (Env{}) {
		return e
	}
	for in := range m.All() {
		if in.Op() != grammar.OpCapability {
			break
		}
		if grammar.Capability(in.Arg(0)) == grammar.CapabilityKernel {
			return Env{"spv1.6", grammar.V1_6}
		}
	}
	lowest := 0
	for envs[lowest].version < m.Version() {
		lowest++
	}
	return envs[lowest]
}

// String returns the environment's name, which is empty for the zero Env.
func (e Env) String() string { return e.name }

// Version returns the newest version of SPIR-V that the environment takes.
func (e Env) Version() grammar.Version { return e.version }

// Vulkan reports whether the environment is a version of Vulkan.
func (e Env) Vulkan() bool { return strings.HasPrefix(e.name, "vulkan") }

// OpenCL reports whether the environment is a version of OpenCL.
func (e Env) OpenCL() bool { return strings.HasPrefix(e.name, "opencl") }

// OpenGL reports whether the environment is a version of OpenGL.
func (e Env) OpenGL() bool { return strings.HasPrefix(e.name, "opengl") }
