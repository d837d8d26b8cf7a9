package load

// declaration guesses, token by token, which variable is being declared. In
// the languages of C's family that is the last word outside brackets before
// the first "[", ":" or "=".
type declaration struct {
	name    []byte
	settled bool
	depth   int
}

func (d *declaration) see(s *scanner) {
	switch s.kind {
	case word:
		d.seeWord(s)
	case '[':
		if d.depth == 0 && s.before[0] == word && !isElementType(d.name) {
			d.settled = true
		}
		d.depth++
	case '(', '<':
		d.depth++
	case ']', ')', '>':
		d.depth = max(d.depth-1, 0)
	case '=':
		d.settled = d.settled || d.depth == 0
	case ':':
		d.settled = d.settled || d.depth == 0 && !isAccessLabel(d.name)
	case ';', ',':
		d.settled = d.settled && d.depth > 0
	case '{', '}':
		d.settled, d.depth = false, 0
	}
}

func (d *declaration) seeWord(s *scanner) {
	// Not every language ends a statement with a semicolon.
	if s.startsLine && s.before[0] != '=' && s.before[0] != ':' {
		d.settled, d.depth = false, 0
	}
	if d.settled || d.depth > 0 {
		return
	}
	switch string(s.text) {
	case "__attribute__", "alignas", "align":
	default:
		d.name = append(d.name[:0], s.text...)
	}
}

// isElementType knows the types of Java and C#, whose brackets precede the name.
func isElementType(name []byte) bool {
	switch string(name) {
	case "byte", "sbyte", "int", "uint", "long", "Byte", "Int32", "UInt32":
		return true
	}
	return false
}

func isAccessLabel(name []byte) bool {
	switch string(name) {
	case "public", "protected", "private":
		return true
	}
	return false
}
