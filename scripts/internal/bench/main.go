//go:build unix

// Command bench is the body of scripts/bench. It prints Markdown tables.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
)

var (
	work     = flag.String("work", "", "the folder that holds the programs, and takes the inputs")
	fixtures = flag.String("fixtures", "", "the repository's fixtures")
	plotFile = flag.String("plot", "", "write a plot of time against size to this SVG `file`")
	making   = flag.Bool("make", false, "only make the inputs")
	races    = flag.Bool("races", false, "time check --races beside an earlier commit and Oclgrind")
	against  = flag.String("against", "fd89671", "the earlier `commit` for -races")
	tags     = flag.String("tags", "", "the build tags for that commit")
)

func inWork(name string) string { return filepath.Join(*work, name) }

func ours(args ...string) command { return append(command{inWork("spirv-barrier")}, args...) }

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *making {
		makeInputs()
		return
	}
	if *races {
		racesAgainstCommit(flag.Arg(0))
		racesAgainstOclgrind()
		return
	}
	fmt.Print("| Job | Ours | Peer | Its time | Ratio |\n|---|--:|---|--:|--:|\n")
	if flag.NArg() > 0 {
		folder(flag.Arg(0))
		return
	}
	// A child's peak memory counts its parent's, so another process makes the inputs.
	command{os.Args[0], "-make", "-work", *work, "-fixtures", *fixtures}.mustSucceed()
	folder(inWork("folder"))
	straight := inWork("straight.spv")
	versus("`check`, 2 MB of straight-line code", 15, ours("check", straight), peer{"spirv-val", command{"spirv-val", straight}})
	out := inWork("rewritten.spv")
	versus("`rewrite`, the same module", 15, ours("rewrite", straight, "-o", out),
		peer{"spirv-opt, no passes", command{"spirv-opt", straight, "-o", out}},
		peer{"the same, not validating", command{"spirv-opt", "--skip-validation", straight, "-o", out}})
	versus("Start-up (`--version`)", 501, ours("--version"), peer{"an empty Go program", command{inWork("empty")}})
	versus("`check`, one small shader", 501, ours("check", "--profile", "native", filepath.Join(*fixtures, "blur.spv")),
		peer{"an empty Go program", command{inWork("empty")}})
	growth()
	manyFiles()
}

type peer struct {
	name string
	command
}

// versus runs ours and its peers in turn, so that all meet the same load.
func versus(job string, rounds int, mine command, peers ...peer) {
	commands := []command{mine}
	for _, p := range peers {
		commands = append(commands, p.command)
	}
	costs := inTurn(rounds, commands...)
	for i, p := range peers {
		fmt.Printf("| %s | %.1f ms | %s | %.1f ms | %.2f |\n", job, costs[0].wall, p.name, costs[i+1].wall, costs[i+1].wall/costs[0].wall)
	}
}

func folder(path string) {
	files, bytes := modulesIn(path)
	if len(files) == 0 {
		log.Fatalf("%s holds no .spv files", path)
	}
	peers := []peer{{"spirv-val", command{"spirv-val", path}}}
	if len(files) <= 10_000 { // as many as surely fit in one command
		peers = append(peers, peer{"cat", append(command{"cat"}, files...)})
	}
	versus(fmt.Sprintf("`check`, %d modules of %.1f KB", len(files), float64(bytes)/float64(len(files))/1000), 21, ours("check", path), peers...)
}

func growth() {
	fmt.Print("\n| Shape | Size | CPU | A tenth of the size | Growth | Peak memory | Allowed |\n|---|--:|--:|--:|--:|--:|--:|\n")
	var curves []curve
	for _, shape := range shapes.All {
		c := curve{name: shape.Name}
		var last []cost
		for step := range sizeSteps {
			path := shapeFile(shape.Name, step)
			// Any finding, not-analyzed included, fails the run.
			check := ours("check", "--profile", "native", "--fail-on", "warning", path)
			check.mustSucceed()
			last = append(last, inTurn(7, check)[0])
			c.points = append(c.points, point{fileSize(path), last[step].wall})
		}
		curves = append(curves, c)
		size, large, small := c.points[sizeSteps-1].bytes, last[sizeSteps-1], last[sizeSteps-2]
		fmt.Printf("| %s | %.2f MB | %.0f ms | %.0f ms | %.1f | %.0f MiB | %.0f MiB |\n",
			shape.Name, size/1e6, large.cpu, small.cpu, large.cpu/small.cpu, large.peak/mebibyte, 16*size/mebibyte+32)
	}
	if *plotFile == "" {
		return
	}
	for _, name := range []string{"straight", "diamonds"} {
		c := curve{name: "spirv-val, " + name, peer: true}
		// Stop before a step that could take minutes.
		for step := 0; step < sizeSteps && (step == 0 || c.points[step-1].milliseconds < 1000); step++ {
			path := shapeFile(name, step)
			c.points = append(c.points, point{fileSize(path), command{"spirv-val", path}.run().wall})
		}
		curves = append(curves, c)
	}
	must(os.WriteFile(*plotFile, plot(curves), 0o666))
}

func manyFiles() {
	fmt.Print("\n| Files | Their size | Time | Peak memory |\n|--:|--:|--:|--:|\n")
	for _, name := range []string{"many-small", "many-large"} {
		check := ours("check", "--format", "json", inWork(name))
		check.run() // This one may have to wait for the disk.
		c := check.run()
		fmt.Printf("| %d | %.0f MB | %.1f s | %.0f MiB |\n", manyCount, manyCount*fileSize(inWork(name+".spv"))/1e6, c.wall/1000, c.peak/mebibyte)
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
