// Package spelling finds what a mistyped name may have been meant for.
package spelling

import (
	"strings"

	"github.com/xrash/smetrics"
)

// Distance says how unlike a name is to one that is wanted, as a whole or in its last part.
func Distance(want, name string) int {
	const longest = 200
	want, name = strings.ToLower(want[:min(len(want), longest)]), strings.ToLower(name[:min(len(name), longest)])
	last := name[strings.LastIndexByte(name, '.')+1:]
	return min(smetrics.WagnerFischer(want, name, 1, 1, 2), smetrics.WagnerFischer(want, last, 1, 1, 2))
}
