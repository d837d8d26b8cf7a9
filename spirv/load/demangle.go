package load

import (
	"slices"
	"strconv"
	"strings"
)

// demangle spells the symbol of a plain variable of C++ or Rust as its source
// does. It leaves any other, such as that of a template's member, as it is.
func demangle(symbol string) string {
	var path []string
	if rest, ok := strings.CutPrefix(symbol, "_Z"); ok {
		path = itaniumPath(rest)
	} else if rest, ok := strings.CutPrefix(symbol, "?"); ok {
		path = microsoftPath(rest)
	}
	if len(path) == 0 {
		return symbol
	}
	return strings.Join(path, "::")
}

// itaniumPath reads the likes of "L4name" and "N2ns4nameE".
func itaniumPath(mangled string) (path []string) {
	rest, nested := strings.CutPrefix(mangled, "N")
	if nested {
		rest = strings.TrimSuffix(rest, "E")
	}
	for rest != "" {
		rest = strings.TrimPrefix(rest, "L") // internal linkage
		tail := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(tail)])
		if err != nil || length == 0 || length > len(tail) {
			return nil
		}
		name := tail[:length]
		rest = tail[length:]
		if !strings.HasPrefix(name, "_GLOBAL__N") && !isRustHash(name) {
			path = append(path, name)
		}
	}
	return path
}

// isRustHash knows the last part of Rust's symbols, which changes from build to build.
func isRustHash(name string) bool {
	_, err := strconv.ParseUint(name[1:], 16, 64)
	return len(name) == 17 && name[0] == 'h' && err == nil
}

// microsoftPath reads the likes of "name@ns@@3QBIB".
func microsoftPath(mangled string) []string {
	qualified, _, found := strings.Cut(mangled, "@@")
	if !found || qualified == "" || strings.ContainsAny(qualified, "?$") {
		return nil
	}
	path := strings.Split(qualified, "@")
	slices.Reverse(path)
	return path
}
