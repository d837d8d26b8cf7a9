package project

import (
	"bytes"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A place is the path to a value, such as shader/2/variant/0/name. No key has its separator.
type place string

func (p place) key(name string) place { return p + "\x00" + place(strconv.Quote(name)) }
func (p place) index(i int) place     { return p + "\x00" + place(strconv.Itoa(i)) }

// lineFinder notes where each key of a valid document stands, which its decoded values do not say.
type lineFinder struct {
	text   []byte
	lines  map[place]int
	counts map[place]int // of the tables in each array of them, so far
	// offset is where line starts counting from. Keys come in order, so the text is read once.
	offset, line int
}

func findLines(text []byte) map[place]int {
	f := lineFinder{text: text, lines: map[place]int{}, counts: map[place]int{}, line: 1}
	var parser unstable.Parser
	var table place
	for parser.Reset(text); parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			table = f.follow("", node)
		case unstable.ArrayTable:
			table = f.follow("", node)
			f.counts[table]++
			table = table.index(f.counts[table] - 1)
			f.lines[table] = f.line
		default:
			f.value(f.follow(table, node), node.Value(), 0)
		}
	}
	return f.lines
}

// follow goes along a dotted key. Through an array of tables, that is to its latest.
func (f *lineFinder) follow(from place, node *unstable.Node) place {
	for key := node.Key(); key.Next(); {
		if count := f.counts[from]; count > 0 {
			from = from.index(count - 1)
		}
		from = from.key(string(key.Node().Data))
		if offset := int(key.Node().Raw.Offset); offset > f.offset {
			f.line += bytes.Count(f.text[f.offset:offset], []byte("\n"))
			f.offset = offset
		}
		if f.lines[from] == 0 {
			f.lines[from] = f.line
		}
	}
	return from
}

func (f *lineFinder) value(at place, node *unstable.Node, depth int) {
	const deeperThanAnyKey = 8
	if depth > deeperThanAnyKey || node.Kind != unstable.InlineTable && node.Kind != unstable.Array {
		return
	}
	for i, child := 0, node.Children(); child.Next(); i++ {
		if child.Node().Kind == unstable.KeyValue {
			f.value(f.follow(at, child.Node()), child.Node().Value(), depth+1)
		} else {
			f.value(at.index(i), child.Node(), depth+1)
		}
	}
}
