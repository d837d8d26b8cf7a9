//go:build unix

package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A folder gets about this many runs of each build, or one for each module.
const raceRuns = 100

func checkRaces(program, module string, flags ...string) command {
	return append(command{program, "check", "--races", "--profile", "native", "-j", "1", module}, flags...)
}

// An earlier build may lack some of today's flags.
type earlier struct {
	program string
	flags   []string // the words of its help
	lacks   map[string]bool
}

func buildEarlier(commit string) *earlier {
	archive, source := inWork("earlier.tar"), inWork("earlier")
	e := &earlier{program: inWork("spirv-barrier-earlier"), lacks: map[string]bool{}}
	must(os.Mkdir(source, 0o777))
	command{"git", "-C", filepath.Dir(*fixtures), "archive", "-o", archive, commit}.mustSucceed()
	command{"tar", "-xf", archive, "-C", source}.mustSucceed()
	must(os.Setenv("CGO_ENABLED", "0")) // as for the working tree
	command{"go", "-C", source, "build", "-tags", *tags, "-o", e.program, "./cmd/spirv-barrier"}.mustSucceed()
	help, err := exec.Command(e.program, "check", "--help").Output()
	must(err)
	e.flags = strings.Fields(strings.ReplaceAll(string(help), ",", " "))
	return e
}

// accepted drops the flags that the build lacks, and remembers them.
func (e *earlier) accepted(flags []string) (kept []string) {
	for _, flag := range flags {
		name, _, _ := strings.Cut(flag, "=")
		if slices.Contains(e.flags, name) {
			kept = append(kept, flag)
		} else {
			e.lacks[name] = true
		}
	}
	return kept
}

// racesAgainstCommit runs the two builds in turn on each module, so that both meet the same load.
func racesAgainstCommit(folder string) {
	if folder == "" {
		folder = compileRaceFixtures()
	}
	files, _ := modulesIn(folder)
	if len(files) == 0 {
		log.Fatalf("%s holds no .spv files", folder)
	}
	settings := readPipelines(folder)
	old := buildEarlier(*against)
	rounds := max(1, raceRuns/len(files))
	var now, then float64
	timed, configured := 0, 0
	for _, file := range files {
		flags := settings[filepath.Base(file)]
		means, err := meanCPU(rounds,
			checkRaces(inWork("spirv-barrier"), file, flags...),
			checkRaces(old.program, file, old.accepted(flags)...))
		if err != nil {
			log.Printf("Leaving out %s: %v", file, err)
			continue
		}
		now += means[0]
		then += means[1]
		timed++
		if len(flags) > 0 {
			configured++
		}
	}
	if timed == 0 {
		log.Fatal("no module could be checked by both builds")
	}
	fmt.Printf("| Modules | With settings | CPU for each, now | At %s | Now ÷ then |\n", *against)
	fmt.Println("|--:|--:|--:|--:|--:|")
	fmt.Printf("| %d | %d | %.1f ms | %.1f ms | %.2f |\n",
		timed, configured, now/float64(timed), then/float64(timed), now/then)
	if len(old.lacks) > 0 {
		lacks := strings.Join(slices.Sorted(maps.Keys(old.lacks)), " and ")
		fmt.Printf("\n%s ran without %s, which it lacks.\n", *against, lacks)
	}
}

// meanCPU is like inTurn, but gives means, and an error if a command fails.
func meanCPU(rounds int, commands ...command) ([]float64, error) {
	means := make([]float64, len(commands))
	for range rounds {
		for i, c := range commands {
			took, err := c.try()
			if err != nil {
				return nil, fmt.Errorf("%w: %s", err, c.complaint())
			}
			means[i] += took.cpu / float64(rounds)
		}
	}
	return means, nil
}

func compileGLSL(source, module string) command {
	return command{"glslangValidator", "-V", "--target-env", "vulkan1.2", source, "-o", module}
}

func compileRaceFixtures() (folder string) {
	sources, err := filepath.Glob(filepath.Join(*fixtures, "races", "*.comp"))
	must(err)
	folder = inWork("races")
	must(os.Mkdir(folder, 0o777))
	for _, source := range sources {
		compileGLSL(source, filepath.Join(folder, filepath.Base(source)+".spv")).mustSucceed()
	}
	return folder
}

// racesAgainstOclgrind times glslang too, as Oclgrind's time includes compiling its kernel.
func racesAgainstOclgrind() {
	if _, err := exec.LookPath("oclgrind-kernel"); err != nil {
		log.Print("\nOclgrind is not timed: oclgrind-kernel is not on PATH. Debian's package is called oclgrind.")
		return
	}
	must(os.Chdir(filepath.Join(*fixtures, "bench"))) // where multiply.sim looks for its kernel
	program, module := inWork("spirv-barrier"), inWork("multiply.spv")
	sizes := []string{"--input=M=16", "--input=N=16", "--input=K=32"} // as in multiply.sim
	simulate := command{"oclgrind-kernel", "--data-races", "--num-threads", "1", "multiply.sim"}
	jobs := []peer{
		{"`glslang`, compiling it", compileGLSL(filepath.Join(*fixtures, "races", "multiply.comp"), module)},
		{"`oclgrind-kernel --data-races`, compiling included", simulate},
		{"`check --races`, the same sizes", checkRaces(program, module, sizes...)},
		{"`check --races`, all sizes", checkRaces(program, module)},
	}
	var commands []command
	for _, job := range jobs {
		job.mustSucceed()
		commands = append(commands, job.command)
	}
	costs := inTurn(11, commands...)
	oclgrind := costs[1].cpu
	fmt.Print("\n| One workgroup of a 16×16 tiled multiply | CPU | Oclgrind ÷ this |\n|---|--:|--:|\n")
	for i, job := range jobs {
		fmt.Printf("| %s | %.1f ms | %.1f |\n", job.name, costs[i].cpu, oclgrind/costs[i].cpu)
	}
}
