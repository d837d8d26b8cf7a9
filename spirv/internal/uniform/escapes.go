package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
)

// escape is a way to leave a construct other than by its merge block. Each
// construct has one node for each, which feeds the same node of its parent
// until the construct that it aims at. So a deep return costs no more than a
// shallow one.
type escape int32

const (
	bySwitchBreak escape = iota
	byLoopBreak
	byContinue
	byReturn
	escapeKinds
)

// escapeIndex lists, for each construct and escape, what takes it.
type escapeIndex struct {
	lists [][escapeKinds]escapeList
	items []escapeItem
}

type escapeList struct {
	first int32
	node  nodeID
}

// escapeItem is a block with such an edge, or an inner construct that has one.
type escapeItem struct {
	block cfg.BlockID
	inner cfg.ConstructID
	next  int32
}

// absorbs reports whether an escape from inside a construct ends within it or
// at its merge block.
func (b *builder) absorbs(c cfg.ConstructID, e escape) bool {
	switch b.g.Constructs[c].Kind {
	case cfg.Loop:
		return e != byReturn
	case cfg.Switch:
		return e == bySwitchBreak
	}
	return false
}

func (b *builder) escape(c cfg.ConstructID, e escape) nodeID {
	if b.escapes == nil {
		b.findEscapes()
	}
	list := &b.escapes.lists[c][e]
	if list.first == 0 {
		return same
	}
	return b.once(&list.node, node{kind: escapeNode, at: int32(c), of: int32(e)})
}

func (b *builder) expandEscape(c cfg.ConstructID, e escape) {
	for i := b.escapes.lists[c][e].first; i != 0; i = b.escapes.items[i].next {
		if item := b.escapes.items[i]; item.block != cfg.NoBlock {
			b.dependOn(b.add(node{kind: exitNode, at: int32(item.block), of: int32(e)}))
		} else {
			b.dependOn(b.escape(item.inner, e))
		}
	}
}

func (b *builder) findEscapes() {
	x := &escapeIndex{lists: make([][escapeKinds]escapeList, len(b.g.Constructs)), items: make([]escapeItem, 1)}
	b.escapes = x
	add := func(c cfg.ConstructID, e escape, item escapeItem) {
		item.next = x.lists[c][e].first
		x.lists[c][e].first, x.items = int32(len(x.items)), append(x.items, item)
	}
	for id := range cfg.BlockID(len(b.g.Blocks)) {
		block, inside := &b.g.Blocks[id], b.g.Inside(id)
		if inside == cfg.NoConstruct || !block.Reachable() {
			continue
		}
		// Executing OpUnreachable is undefined, so nobody leaves that way.
		if len(b.g.Succs(id)) == 0 && b.p.Inst(block.Last).Op() != grammar.OpUnreachable {
			add(inside, byReturn, escapeItem{block: id})
		}
		for _, to := range b.g.Succs(id) {
			switch b.g.Exit(id, to) {
			case cfg.SwitchBreak:
				add(inside, bySwitchBreak, escapeItem{block: id})
			case cfg.LoopBreak:
				add(inside, byLoopBreak, escapeItem{block: id})
			case cfg.Continue:
				add(inside, byContinue, escapeItem{block: id})
			}
		}
	}
	// Inner constructs have the higher numbers.
	for c := cfg.ConstructID(len(b.g.Constructs) - 1); c > cfg.NoConstruct; c-- {
		for e := range escapeKinds {
			if x.lists[c][e].first != 0 && !b.absorbs(c, e) {
				add(b.g.Constructs[c].Parent, e, escapeItem{inner: c})
			}
		}
	}
}
