package grammar

import "slices"

// KnownExtension reports whether any instruction or enumerant of the grammar
// comes with an extension. It searches the whole grammar.
func KnownExtension(name string) bool {
	for i := range kinds {
		for j := range kinds[i].enumerants {
			if slices.Contains(kinds[i].enumerants[j].Needs.Extensions, name) {
				return true
			}
		}
	}
	for i := range ops {
		if slices.Contains(ops[i].needs.Extensions, name) {
			return true
		}
	}
	return false
}
