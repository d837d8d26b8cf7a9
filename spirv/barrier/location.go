package barrier

// Location is a place in a module. Its strings come from the module, so they
// need escaping before they reach a terminal.
type Location struct {
	Offset   int    // in bytes, as spirv-dis --offsets prints it
	Function string // empty outside functions
	// Instruction is the disassembly, where a report has use for it.
	Instruction string
	Source      Source
}

// Source is a place in the author's text. Its Line is 0 if the module has no
// debug information for the instruction.
type Source struct {
	File         string
	Line, Column int    // from 1; Column may be 0
	Text         string // the line itself, if the module embeds its source
}

// Locate says where the instruction at a byte offset is. It leaves Instruction empty.
func (a *Analysis) Locate(offset int) Location {
	l := Location{Offset: offset}
	if in := a.Module().At(offset); in.Exists() {
		p := a.facts().Program()
		l.Function = p.FuncName(p.FuncAt(in.Index()))
		l.Source = Source(a.facts().Source().Position(in.Index()))
	}
	return l
}

// Commentary returns the source line of the instruction at a byte offset, after
// the lines right above it that hold only a comment. It is nil unless the module embeds them.
func (a *Analysis) Commentary(offset int) []string {
	if in := a.Module().At(offset); in.Exists() {
		return a.facts().Source().Commentary(in.Index())
	}
	return nil
}
