package main

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/project"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/spelling"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// unusedSettings finds the settings that name nothing in a whole run. One that
// names nothing in one module may be meant for another. It is safe for concurrent use.
type unusedSettings struct {
	mutex sync.Mutex
	flags *leftovers
	// tables holds those of the project file that have applied to any module.
	tables map[*project.Settings]*leftovers
}

// leftovers is what has named nothing so far, of the flags or of one table.
type leftovers struct {
	left map[barrier.Setting]bool
	// offered holds what the modules have instead.
	offered map[barrier.Setting]bool
}

const (
	maxOffered = 10_000
	maxNearest = 3
)

func newUnusedSettings(given barrier.RunOptions) *unusedSettings {
	return &unusedSettings{flags: newLeftovers(given), tables: map[*project.Settings]*leftovers{}}
}

func newLeftovers(given barrier.RunOptions) *leftovers {
	l := &leftovers{left: map[barrier.Setting]bool{}, offered: map[barrier.Setting]bool{}}
	for _, setting := range named(given) {
		l.left[setting] = true
	}
	return l
}

// named lists what some options set by name.
func named(options barrier.RunOptions) (all []barrier.Setting) {
	add := func(flag string, names iter.Seq[string]) {
		for name := range names {
			all = append(all, barrier.Setting{Flag: flag, Name: name})
		}
	}
	add("spec", maps.Keys(options.Spec))
	add("spec", maps.Keys(options.SpecFloat))
	add("input", maps.Keys(options.Inputs))
	add("assume", slices.Values(options.Assume))
	return all
}

// note takes a unit into account.
func (u *unusedSettings) note(of *unit) {
	open := u.open(of)
	if open == nil {
		return
	}
	// What names nothing stays among the options. A module that cannot take them may be what any of them names.
	idle := named(of.analysis.Options())
	applied, offered := named(of.analysis.Applied()), of.analysis.Settings()
	idle = slices.DeleteFunc(idle, func(s barrier.Setting) bool { return slices.Contains(applied, s) || of.analysis.Unsuited() != nil })
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for _, l := range open {
		maps.DeleteFunc(l.left, func(s barrier.Setting, _ bool) bool { return !slices.Contains(idle, s) })
		for i := 0; len(l.left) > 0 && i < len(offered) && len(l.offered) < maxOffered; i++ {
			l.offered[offered[i]] = true
		}
	}
}

// open returns the leftovers, if any, of what applies to a unit.
func (u *unusedSettings) open(of *unit) (open []*leftovers) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if len(u.flags.left) > 0 {
		open = append(open, u.flags)
	}
	for _, table := range of.uses[0].Layers {
		if u.tables[table] == nil {
			u.tables[table] = newLeftovers(table.Run)
		}
		if len(u.tables[table].left) > 0 {
			open = append(open, u.tables[table])
		}
	}
	return open
}

// report names the flags. A fact that was of no use is a mistake in the command, as a proof may be missing for it.
func (u *unusedSettings) report(to io.Writer) (worst status) {
	for _, setting := range u.flags.sorted() {
		complain(to, "--"+u.flags.describe(setting, "this run"))
		if setting.Flag == "assume" {
			worst = statusTrouble
		}
	}
	return worst
}

// remarks names the keys of the project file.
func (u *unusedSettings) remarks() (all []project.Remark) {
	byLine := func(a, b *project.Settings) int { return cmp.Compare(a.Line, b.Line) }
	for _, table := range slices.SortedFunc(maps.Keys(u.tables), byLine) {
		for _, setting := range u.tables[table].sorted() {
			remark := project.Remark{Line: table.Line}
			if len(all) < maxRemarks { // Finding the nearest names takes time.
				remark.Message = u.tables[table].describe(setting, "the modules that this applies to")
			}
			all = append(all, remark)
		}
	}
	return all
}

func (l *leftovers) sorted() []barrier.Setting {
	return slices.SortedFunc(maps.Keys(l.left), func(a, b barrier.Setting) int {
		return cmp.Or(cmp.Compare(b.Flag, a.Flag), cmp.Compare(a.Name, b.Name))
	})
}

func (l *leftovers) describe(setting barrier.Setting, where string) string {
	message := fmt.Sprintf("%s %s matches nothing in %s", setting.Flag, setting.Name, where)
	if names := l.nearest(setting); len(names) > 0 {
		message += "; the nearest: " + strings.Join(names, ", ")
	}
	return message
}

// nearest returns the names on offer that are most like a setting's, as a whole or in their last part.
func (l *leftovers) nearest(to barrier.Setting) []string {
	wanted := []string{to.Name}
	if to.Flag == "assume" {
		wanted = strings.FieldsFunc(to.Name, func(r rune) bool { return strings.ContainsRune("+-*/%&|^<>=!() ", r) })
		wanted = slices.DeleteFunc(wanted, func(word string) bool { return '0' <= word[0] && word[0] <= '9' })
	}
	distances := map[string]int{}
	for setting := range l.offered {
		for _, want := range wanted {
			known, measured := distances[setting.Name]
			if d := spelling.Distance(want, setting.Name); (setting.Flag == to.Flag || to.Flag == "assume") && (!measured || d < known) {
				distances[setting.Name] = d
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
	})
	return names[:min(len(names), maxNearest)]
}
