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

	"github.com/xrash/smetrics"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// unusedSettings finds the settings that name nothing in a whole run. One that
// names nothing in one module may be meant for another.
type unusedSettings struct {
	mutex sync.Mutex
	left  map[barrier.Setting]bool
	// offered holds what the modules have instead.
	offered map[barrier.Setting]bool
}

const (
	maxOffered = 10_000
	maxNearest = 3
)

func newUnusedSettings(given barrier.RunOptions) *unusedSettings {
	u := &unusedSettings{left: map[barrier.Setting]bool{}, offered: map[barrier.Setting]bool{}}
	for _, setting := range named(given) {
		u.left[setting] = true
	}
	return u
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

// note takes a module into account. Several calls may run at once.
func (u *unusedSettings) note(analysis *barrier.Analysis) {
	u.mutex.Lock()
	done := len(u.left) == 0
	u.mutex.Unlock()
	if done {
		return
	}
	applied, offered := named(analysis.Applied()), analysis.Settings()
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for _, setting := range applied {
		delete(u.left, setting)
	}
	for _, setting := range offered[:min(len(offered), maxOffered-len(u.offered))] {
		u.offered[setting] = true
	}
}

// forget is for a module that could not take the settings, and so may be what any of them names.
func (u *unusedSettings) forget() {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	clear(u.left)
}

// report names them. A fact that was of no use is a mistake in the command, as a proof may be missing for it.
func (u *unusedSettings) report(to io.Writer) (worst status) {
	byName := func(a, b barrier.Setting) int {
		return cmp.Or(cmp.Compare(b.Flag, a.Flag), cmp.Compare(a.Name, b.Name))
	}
	for _, setting := range slices.SortedFunc(maps.Keys(u.left), byName) {
		message := fmt.Sprintf("--%s %s matches nothing in this run", setting.Flag, setting.Name)
		if names := u.nearest(setting); len(names) > 0 {
			message += "; the nearest: " + strings.Join(names, ", ")
		}
		complain(to, message)
		if setting.Flag == "assume" {
			worst = statusTrouble
		}
	}
	return worst
}

// nearest returns the names on offer that are most like a setting's, as a whole or in their last part.
func (u *unusedSettings) nearest(to barrier.Setting) []string {
	wanted := []string{to.Name}
	if to.Flag == "assume" {
		wanted = strings.FieldsFunc(to.Name, func(r rune) bool { return strings.ContainsRune("+-*/%&|^<>=!() ", r) })
		wanted = slices.DeleteFunc(wanted, func(word string) bool { return '0' <= word[0] && word[0] <= '9' })
	}
	distances := map[string]int{}
	for setting := range u.offered {
		for _, want := range wanted {
			known, measured := distances[setting.Name]
			if d := distance(want, setting.Name); (setting.Flag == to.Flag || to.Flag == "assume") && (!measured || d < known) {
				distances[setting.Name] = d
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
	})
	return names[:min(len(names), maxNearest)]
}

func distance(want, name string) int {
	const longest = 200
	want, name = strings.ToLower(want[:min(len(want), longest)]), strings.ToLower(name[:min(len(name), longest)])
	last := name[strings.LastIndexByte(name, '.')+1:]
	return min(smetrics.WagnerFischer(want, name, 1, 1, 2), smetrics.WagnerFischer(want, last, 1, 1, 2))
}
