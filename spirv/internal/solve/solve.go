// Package solve looks for integers that meet some conditions, by moving one
// at a time in whichever direction brings the conditions nearer (Korel's
// alternating variable method). It may fail where a solution exists.
package solve

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Variable is an integer to choose: Remainder plus a multiple of Modulus, from Low to High.
type Variable struct {
	Low, High          int64
	Modulus, Remainder int64 // a Modulus of 0 stands for 1
	Start              int64
}

// nearest returns the lowest allowed value from n up, or else the highest of all.
func (v Variable) nearest(n int64) int64 {
	modulus := max(v.Modulus, 1)
	n = max(n, v.Low)
	n += ((v.Remainder-n)%modulus + modulus) % modulus
	if n > v.High {
		n = v.High - ((v.High-v.Remainder)%modulus+modulus)%modulus
	}
	return n
}

// Empty reports whether no value is allowed.
func (v Variable) Empty() bool { return v.Low > v.High || v.nearest(v.Low) < v.Low }

// Cost says how far some values are from meeting the conditions: 0 if they do.
type Cost func(values []int64) float64

// Miss returns the cost of a condition that is some distance from being met.
// Failing counts for more than how far, so that no move trades one condition for two.
func Miss(distance float64) float64 {
	if distance <= 0 {
		return 0
	}
	return 1 + math.Log1p(distance)/16
}

// Search returns values near the variables' starts that cost nothing, or else
// the best that it found. It asks for a cost about tries times at the most.
func Search(variables []Variable, cost Cost, tries int) (values []int64, solved bool) {
	s := search{variables: variables, cost: cost, tries: tries, values: make([]int64, len(variables))}
	for i, v := range variables {
		s.values[i] = v.nearest(v.Start)
	}
	s.best = cost(s.values)
	values, least := slices.Clone(s.values), s.best
	random := rand.New(rand.NewPCG(1, 2))
	for s.best > 0 && s.tries > 0 && len(variables) > 0 {
		s.descend()
		if s.best < least {
			values, least = slices.Clone(s.values), s.best
		}
		if s.best > 0 { // Stuck: kick a variable or two, and go on from there.
			copy(s.values, values)
			for range 1 + random.IntN(2) {
				i := random.IntN(len(variables))
				s.values[i] = variables[i].nearest(random.Int64N(2 << random.IntN(14)))
			}
			s.best = cost(s.values)
			s.tries--
		}
	}
	if s.best == 0 {
		s.retreat()
		return s.values, true
	}
	return values, false
}

type search struct {
	variables []Variable
	cost      Cost
	tries     int
	values    []int64
	best      float64
}

// descend improves each variable in turn until none helps.
func (s *search) descend() {
	for improved := true; improved && s.best > 0 && s.tries > 0; {
		improved = false
		for i := range s.variables {
			for s.best > 0 && s.tries > 0 && (s.gallop(i, 1) || s.gallop(i, -1)) {
				improved = true
			}
			improved = s.leap(i) || improved
		}
	}
}

// gallop moves a variable one way, in steps that double for as long as they help.
func (s *search) gallop(i int, direction int64) (improved bool) {
	const longest = 1 << 40
	for step := max(s.variables[i].Modulus, 1); step < longest && s.try(i, s.values[i]+direction*step); step *= 2 {
		improved = true
	}
	return improved
}

// leap looks for the end of a plateau, since a division hides a small step.
func (s *search) leap(i int) bool {
	const farthest = 1 << 17
	if s.best == 0 || s.try(i, 0) || s.try(i, 1) {
		return s.best > 0
	}
	start := s.values[i]
	level, beyond := int64(0), int64(0) // distances at which the cost is as it is now, and at which it is not
	for distance := int64(4); distance <= farthest && beyond == 0; distance *= 4 {
		if s.probe(i, start+distance) == s.best {
			level = distance
		} else {
			beyond = distance
		}
	}
	for beyond-level > 1 {
		middle := (level + beyond) / 2
		if s.probe(i, start+middle) == s.best {
			level = middle
		} else {
			beyond = middle
		}
	}
	return beyond != 0 && s.try(i, start+beyond)
}

// probe returns the cost with another value for a variable.
func (s *search) probe(i int, n int64) float64 {
	old := s.values[i]
	s.values[i] = s.variables[i].nearest(n)
	cost := s.best
	if s.values[i] != old {
		s.tries--
		cost = s.cost(s.values)
	}
	s.values[i] = old
	return cost
}

// try keeps a new value for a variable if that lowers the cost.
func (s *search) try(i int, n int64) bool {
	if s.best == 0 {
		return false
	}
	cost := s.probe(i, n)
	if cost >= s.best {
		return false
	}
	s.values[i], s.best = s.variables[i].nearest(n), cost
	return true
}

// retreat brings each variable of a solution back towards its start, as far as it stays one.
func (s *search) retreat() {
	for i, v := range s.variables {
		good, bad := s.values[i], v.nearest(v.Start)
		for next := bad; next != good; {
			s.values[i] = next
			if s.cost(s.values) == 0 {
				good = next
			} else {
				bad = next
			}
			if next = v.nearest(bad + (good-bad)/2); next == bad {
				break
			}
		}
		s.values[i] = good
	}
}
