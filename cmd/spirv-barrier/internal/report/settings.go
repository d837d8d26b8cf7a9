package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/project"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/terminal"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// NewSettings returns the format that writes what can be set for each module, as a project file.
func NewSettings(w io.Writer) Format { return &settings{out: w} }

type settings struct {
	out     io.Writer
	started bool
}

func (s *settings) Write(file *File) error {
	var text strings.Builder
	if !s.started {
		fmt.Fprintf(&text, "# Proofs rely on this file. Give each value that your application sets, and delete the others.\nversion = %d\n", project.Version)
		s.started = true
	}
	switch {
	case file.Failure != nil:
	case file.Findings != nil:
		fmt.Fprintf(&text, "\n# %s\n", terminal.Escape(file.Name()+": "+file.Findings[0].Message))
	default:
		fmt.Fprintf(&text, "\n[[shader]]\nmatch = %s\n", quoted(file.Match))
		for _, t := range file.Tunables {
			fmt.Fprintln(&text, settingLine(t))
		}
	}
	_, err := io.WriteString(s.out, text.String())
	return err
}

func (*settings) Close() error { return nil }

// settingLine leaves as a comment what has no value, and a size that is the module's own.
func settingLine(t barrier.Tunable) string {
	key, value := t.Flag, t.Value
	if t.Name != "" {
		key += "." + bare(t.Name)
	}
	number, err := strconv.ParseFloat(value, 64)
	unfit := err == nil && (math.IsNaN(number) || math.IsInf(number, 0) || math.Abs(number) >= math.MaxInt64 && !strings.Contains(value, "e"))
	if t.Flag == "local-size" && value != "" {
		value = "[" + strings.ReplaceAll(value, ",", ", ") + "]"
	}
	line := key + " = " + cmp.Or(value, "?")
	if value == "" || t.Flag == "local-size" || unfit {
		line = "# " + line
	}
	var remarks []string
	if t.Type != "" {
		remarks = append(remarks, t.Type)
	}
	if t.Alias != "" {
		remarks = append(remarks, "also "+t.Alias)
	}
	if t.Decides {
		remarks = append(remarks, "decides an open verdict")
	}
	if remarks == nil {
		return line
	}
	return fmt.Sprintf("%-35s # %s", line, strings.Join(remarks, ", "))
}

// bare returns a key, in quotes if it needs them.
func bare(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == "" {
		return name
	}
	return quoted(name)
}

// quoted writes a string of TOML, with escapes for all that a terminal would not show as text.
func quoted(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			escaped.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			escaped.WriteRune(r)
		default:
			fmt.Fprintf(&escaped, `\U%08X`, r)
		}
	}
	return `"` + escaped.String() + `"`
}
