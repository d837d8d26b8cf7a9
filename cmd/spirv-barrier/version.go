package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// release is set by scripts/release, through the linker.
var release string

// versionFlag stands in for cli's own, which claims -v too and needs the
// version worked out on every run.
func versionFlag() cli.Flag {
	return &cli.BoolFlag{Name: "version", DisableDefaultText: true, Usage: "show the version"}
}

func versionCommand() *cli.Command {
	return &cli.Command{
		Name:      "version",
		Usage:     "show the versions of this build, of Go and of the SPIR-V grammar",
		UsageText: programName + " version",
		Description: `Examples:
  spirv-barrier version
  spirv-barrier version | head -n 1`,
		Action: runVersion,
	}
}

func refuseVersionWithCommand(c *cli.Context) error {
	if c.Bool("version") && c.Args().Present() {
		return usageError(c, "--version takes no command")
	}
	return nil
}

func runVersion(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, "unexpected argument %q", c.Args().First())
	}
	_, err := fmt.Fprintf(c.App.Writer, "%s %s\nbuilt with %s for %s/%s\ngrammar from SPIRV-Headers %s\n",
		programName, buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH, grammar.Revision())
	return err
}

func buildVersion() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(release, recordedVersion(info), "devel")
}

// recordedVersion returns the commit of a build from a clone, or the module's
// version after "go install PATH@VERSION", or else nothing.
func recordedVersion(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	var commit, dirty string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = fmt.Sprintf("%.12s", setting.Value)
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = "-dirty"
		}
	}
	switch {
	case commit != "":
		return commit + dirty
	case info.Main.Version != "(devel)":
		return info.Main.Version
	}
	return ""
}
