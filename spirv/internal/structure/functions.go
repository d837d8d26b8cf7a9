package structure

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// flow checks the types of functions, calls and branches. Package cfg checks
// the shape of the control flow.
func (c *checker) flow(op grammar.Op) {
	in := c.in
	switch op {
	case grammar.OpFunction:
		typ := in.Def(3)
		if typ.Op() != grammar.OpTypeFunction {
			c.mistyped("needs a function type, not %s", c.describe(typ))
			return
		}
		c.expectResult(typ.Def(1))
		if !c.blind {
			c.fn.typ = typ
		}
	case grammar.OpFunctionParameter:
		if want := c.fn.typ.Def(1 + c.fn.parameters); want.Exists() {
			c.expectResult(want)
		}
	case grammar.OpFunctionCall:
		c.call()
	case grammar.OpReturn:
		if want := c.fn.typ.Def(1); want.Exists() && want.Op() != grammar.OpTypeVoid {
			c.mistyped("has no value, but the function returns %s", c.describe(want))
		}
	case grammar.OpReturnValue:
		if want := c.fn.typ.Def(1); want.Op() == grammar.OpTypeVoid {
			c.mistyped("is in a function that returns nothing")
		} else if want.Exists() {
			c.expect(0, want, "a value")
		}
	case grammar.OpKill, grammar.OpTerminateInvocation, grammar.OpDemoteToHelperInvocation:
		c.onlyIn(grammar.ExecutionModelFragment)
	case grammar.OpPhi:
		if c.typ.Op() == grammar.OpTypeVoid {
			c.mistyped("cannot be of type void")
		}
		for arg := 2; arg < len(in.Args()); arg += 2 {
			c.expect(arg, c.typ, "values")
		}
	case grammar.OpBranchConditional:
		c.operandIs(0, bools|one, "its condition")
		if n := len(in.Args()); n != 3 && n != 5 {
			c.forbid(ControlFlow, "", "must have two branch weights or none")
		}
	case grammar.OpSwitch:
		c.operandIs(0, ints|one, "its selector")
		wordsPerCase := 1 + (int(c.typeOf(0).Arg(1))+31)/32
		if !c.blind {
			c.limit((len(in.Args())-2)/wordsPerCase, maxCases, "cases")
		}
	}
}

func (c *checker) call() {
	callee := c.in.Def(2)
	if callee.Op() != grammar.OpFunction {
		c.fail(IDs, "needs a function, but %v is an %v", c.in.ID(2), callee.Op())
		return
	}
	typ := callee.Def(3)
	if typ.Op() != grammar.OpTypeFunction || c.suspect[typ.Index()] || typ.ID(1) != callee.ID(0) {
		return // reported at the function
	}
	c.expectResult(callee.Type())
	given, want := len(c.in.Args())-3, len(typ.Args())-2
	if given != want {
		c.mistyped("passes %d arguments to %v, which takes %d", given, callee.Result(), want)
		return
	}
	for i := range given {
		c.expect(3+i, typ.Def(2+i), "an argument")
	}
}

// recursion reports each call that closes a cycle. Only Vulkan makes that an
// error, and only where an entry point reaches it; no analysis can follow it.
func (c *checker) recursion() {
	const (
		unseen = iota
		open
		done
	)
	type frame struct {
		f    program.FuncID
		next int
	}
	if len(c.p.Functions) == 0 {
		return
	}
	state := make([]uint8, len(c.p.Functions))
	stack := make([]frame, 0, 8)
	for root := range state {
		if state[root] == unseen {
			state[root], stack = open, append(stack, frame{f: program.FuncID(root)})
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			calls := c.p.Functions[top.f].Calls
			if top.next == len(calls) {
				state[top.f], stack = done, stack[:len(stack)-1]
				continue
			}
			call := calls[top.next]
			top.next++
			switch state[call.Callee] {
			case unseen:
				state[call.Callee], stack = open, append(stack, frame{f: call.Callee})
			case open:
				in := c.p.Inst(call.At)
				p := Problem{Kind: Recursion, Offset: in.Offset(), Warning: true}
				if c.vulkan && len(c.p.Stages(call.Caller)) > 0 {
					p.Warning, p.VUID = false, "VUID-StandaloneSpirv-None-04634"
				}
				c.add(p, "this call of %v is recursive", in.ID(2))
			}
		}
	}
}
