package divergence

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// maxFacts is the most that are worth suggesting at once.
const maxFacts = 4

// suggestFacts guesses a fact for each comparison that splits the workgroup,
// and keeps the guesses for the instructions that they do prove uniform.
func (c *confirmer) suggestFacts() {
	if c.forks == nil {
		return
	}
	c.Facts = map[spirv.Index][]string{}
	bounds, remainders := c.guessFacts(true), c.guessFacts(false)
	c.keepFacts(bounds)
	if len(c.Facts) == 0 && !slices.Equal(bounds, remainders) {
		c.keepFacts(remainders)
	}
}

// guessFacts prefers a bound on an input to its remainder, or the other way round.
func (c *confirmer) guessFacts(bounds bool) (facts []string) {
	for _, branch := range slices.Sorted(maps.Keys(c.forks.Forks)) {
		for _, test := range comparisons(c.forks, c.forks.Forks[branch][0].Condition, 4) {
			fact := c.factFor(test, bounds)
			if fact != "" && !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
		if len(facts) > maxFacts {
			return nil
		}
	}
	return facts
}

func (c *confirmer) keepFacts(facts []string) {
	opts := c.pipeline.Options
	opts.Assume = slices.Concat(opts.Assume, facts)
	assuming := pipeline.New(c.in.Program, opts)
	if facts == nil || assuming.Err != nil {
		return
	}
	apart, _ := c.walk(assuming, c.accused)
	for at := range c.Witnesses {
		if apart[at] == 0 {
			c.Facts[at] = facts
		}
	}
}

// comparisons lists the inequalities in a condition that differ between invocations.
func comparisons(walk *lanes.Result, condition symbolic.Value, depth int) []symbolic.Value {
	if condition.Known() || condition.Spread()&symbolic.Varying == 0 {
		return nil
	}
	symbol, _ := condition.Literal()
	condition = walk.Of(symbol)
	if x, y, ok := condition.Conjuncts(); ok && depth > 0 {
		return slices.Concat(comparisons(walk, x, depth-1), comparisons(walk, y, depth-1))
	}
	if _, _, ok := condition.Inequality(); ok {
		return []symbolic.Value{condition}
	}
	return nil
}

// factFor returns one about a single input that makes an inequality uniform, or "".
func (c *confirmer) factFor(test symbolic.Value, bounds bool) string {
	const largest = 1 << 12
	walk := c.forks
	difference, _, _ := test.Inequality()
	inputs := slices.DeleteFunc(slices.Collect(walk.Leaves(test)), func(s *symbolic.Symbol) bool {
		return s.Source.Kind != symbolic.Input || !walk.Inputs[s.Source.Name].Integer
	})
	for _, input := range inputs {
		name := input.Source.Name
		if bounds && walk.Inputs[name].Symbol() == input && difference.UnknownPart().Symbol() == input {
			return fmt.Sprintf("%s>=%d", name, -difference.KnownPart().Range(true).Low)
		}
		// What a fact already says of its remainder has been divided out of the symbol.
		known := max(c.pipeline.Facts.Domains[name].Modulus, 1)
		for _, factor := range factors(difference, largest) {
			within := symbolic.Interval{Low: input.Range.Low / factor, High: input.Range.High / factor}
			multiple := walk.Scale(walk.Fresh(input.Width, within, 0, symbolic.Source{}), factor)
			if walk.Substitute(input, multiple).In(test).Spread() == 0 {
				return fmt.Sprintf("%s%%%d==0", name, known*factor)
			}
		}
	}
	return ""
}

// factors lists those by which an input may have to be divisible, up to a limit, in order.
func factors(difference symbolic.Value, limit int64) (all []int64) {
	for _, term := range difference.Form().Terms {
		if factor := max(term.Factor, -term.Factor); 1 < factor && factor <= limit {
			all = append(all, factor)
		}
	}
	for factor := int64(2); factor <= limit; factor *= 2 {
		all = append(all, factor)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
