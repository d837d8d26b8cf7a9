package uniform

// search is the spread of one verdict's sources through the graph, breadth
// first, so that each trail is a short one.
type search struct {
	// visits holds, for each node and each colour, one more than the last
	// step on the way there, or 0 if the search did not get there.
	visits [][colours]int32
	steps  []step
}

// colour says whether a search may still return to callers.
type colour uint8

const (
	mayAscend colour = iota
	descended
	colours
)

// step is a node that is worth telling the author of. Steps link backwards.
type step struct {
	node     nodeID
	previous int32 // -1 for a source
	source   nodeID
}

func (s *search) reached(id nodeID) bool { return s != nil && s.visits[id] != [colours]int32{} }

// search returns nil if the verdict has no sources.
func (b *builder) search(verdict Verdict) *search {
	type state struct {
		node nodeID
		colour
	}
	var queue []state
	s := new(search)
	for _, id := range b.sources {
		if b.nodes[id].cause.verdict() == verdict {
			queue, s.steps = append(queue, state{id, mayAscend}), append(s.steps, step{id, -1, id})
		}
	}
	if queue == nil {
		return nil
	}
	s.visits = make([][colours]int32, len(b.nodes))
	for i, start := range queue {
		s.visits[start.node][mayAscend] = int32(i + 1)
	}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		from := &b.nodes[at.node]
		if from.kind == formalOutNode && at.colour == descended {
			continue
		}
		for e := from.users; e != 0; e = b.edges[e].next {
			next := state{b.edges[e].to, at.colour}
			to := &b.nodes[next.node]
			if to.descends() {
				next.colour = descended
			} else if to.kind == poolNode { // any function may read it
				next.colour = mayAscend
			}
			visits := &s.visits[next.node]
			if visits[mayAscend] != 0 || visits[next.colour] != 0 {
				continue
			}
			last := s.visits[at.node][at.colour]
			if noteworthy(from, to) || b.WGSL && from.kind == valueNode && b.mixesParts(to) {
				s.steps = append(s.steps, step{next.node, last - 1, s.steps[last-1].source})
				last = int32(len(s.steps))
			}
			visits[next.colour], queue = last, append(queue, next)
		}
	}
	return s
}

func noteworthy(from, to *node) bool {
	switch to.kind {
	case branchNode: // where the condition is at fault, not the way there
		return from.kind == valueNode
	case exitNode, callSiteNode, actualInNode, actualOutNode:
		return true
	}
	return false
}
