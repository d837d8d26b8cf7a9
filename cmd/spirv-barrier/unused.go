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

func (u *unusedSettings) report(to io.Writer) {
	byName := func(a, b barrier.Setting) int {
		return cmp.Or(cmp.Compare(b.Flag, a.Flag), cmp.Compare(a.Name, b.Name))
	}
	for _, setting := range slices.SortedFunc(maps.Keys(u.left), byName) {
		message := fmt.Sprintf("--%s %s matches nothing in this run", setting.Flag, setting.Name)
		if names := u.nearest(setting); len(names) > 0 {
			message += "; the nearest: " + strings.Join(names, ", ")
		}
		complain(to, message)
	}
}

// nearest returns the names on offer that are most like a setting's, as a whole or in their last part.
func (u *unusedSettings) nearest(to barrier.Setting) []string {
	const longest = 200
	want := strings.ToLower(to.Name[:min(len(to.Name), longest)])
	distances := map[string]int{}
	for setting := range u.offered {
		if setting.Flag == to.Flag {
			name := strings.ToLower(setting.Name[:min(len(setting.Name), longest)])
			last := name[strings.LastIndexByte(name, '.')+1:]
			whole := smetrics.WagnerFischer(want, name, 1, 1, 2)
			distances[setting.Name] = min(whole, smetrics.WagnerFischer(want, last, 1, 1, 2))
		}
	}
	names := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
	})
	return names[:min(len(names), maxNearest)]
}
