package structure

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// decorationKey is one decoration of an id, or of one member of it.
type decorationKey struct {
	target     spirv.ID
	member     uint32
	decoration grammar.Decoration
}

// whole is the member number of a decoration on an id itself.
const whole = ^uint32(0)

// isDecorated reports whether an id may have a decoration: what groups hand on
// is not tracked, so any of their targets may.
func (c *checker) isDecorated(id spirv.ID, decoration grammar.Decoration) bool {
	_, direct := c.decorated[decorationKey{id, whole, decoration}]
	_, grouped := c.decorated[decorationKey{id, whole, viaGroup}]
	return direct || grouped
}

// viaGroup stands for whatever a decoration group holds.
const viaGroup = ^grammar.Decoration(0)

func (c *checker) noteDecoration(key decorationKey) (again bool) {
	if c.decorated == nil {
		c.decorated = make(map[decorationKey]struct{}, min(c.p.Count(grammar.OpDecorate, grammar.OpMemberDecorate), 1<<10))
	}
	before := len(c.decorated)
	c.decorated[key] = struct{}{}
	return len(c.decorated) == before
}

func (c *checker) annotation(op grammar.Op) {
	in := c.in
	switch op {
	case grammar.OpLine:
		c.refersTo(0, grammar.OpString)
	case grammar.OpMemberName:
		c.member(0)
	case grammar.OpDecorate:
		c.decorate(whole, grammar.Decoration(in.Arg(1)))
	case grammar.OpMemberDecorate:
		if c.member(0) {
			c.decorate(in.Arg(1), grammar.Decoration(in.Arg(2)))
		}
	case grammar.OpGroupDecorate:
		c.refersTo(0, grammar.OpDecorationGroup)
		for arg := 1; arg < len(in.Args()); arg++ {
			c.noteDecoration(decorationKey{in.ID(arg), whole, viaGroup})
		}
	case grammar.OpGroupMemberDecorate:
		c.refersTo(0, grammar.OpDecorationGroup)
		for arg := 1; arg < len(in.Args()); arg += 2 {
			c.member(arg)
			c.noteDecoration(decorationKey{in.ID(arg), whole, viaGroup})
		}
	}
}

func (c *checker) refersTo(arg int, want grammar.Op) bool {
	got := c.in.Def(arg).Op()
	if got != want {
		c.forbid(Annotation, "", "needs an %v, but %v is an %v", want, c.in.ID(arg), got)
	}
	return got == want
}

// member checks a struct type and the member number that follows it.
func (c *checker) member(arg int) bool {
	if !c.refersTo(arg, grammar.OpTypeStruct) {
		return false
	}
	members, member := len(c.in.Def(arg).Args())-1, c.in.Arg(arg+1)
	if member >= uint32(members) && !c.continued() {
		c.forbid(Annotation, "", "names member %d of %v, which has %d", member, c.in.ID(arg), members)
		return false
	}
	return true
}

func (c *checker) decorate(member uint32, d grammar.Decoration) {
	target := c.in.Def(0)
	if d == grammar.DecorationBuiltIn && grammar.BuiltIn(c.in.Arg(2)) == grammar.BuiltInWorkgroupSize {
		c.workgroupSize = true
	}
	switch d {
	case grammar.DecorationBlock, grammar.DecorationBufferBlock, grammar.DecorationOffset, grammar.DecorationArrayStride, grammar.DecorationMatrixStride,
		grammar.DecorationRowMajor, grammar.DecorationColMajor, grammar.DecorationLocation, grammar.DecorationComponent, grammar.DecorationBuiltIn,
		grammar.DecorationBinding, grammar.DecorationDescriptorSet, grammar.DecorationSpecId, grammar.DecorationLinkageAttributes:
		if c.noteDecoration(decorationKey{target.Result(), member, d}) && d != grammar.DecorationBuiltIn && d != grammar.DecorationLinkageAttributes {
			c.forbid(Annotation, "", "gives %v the decoration %v twice", target.Result(), d)
		}
	}
	if member == whole {
		if want := misplaced(d, target.Op()); want != "" && target.Op() != grammar.OpDecorationGroup && target.Op() < firstExtensionOp {
			c.forbid(Annotation, "", "puts %v on %v, an %v; it belongs on %s", d, target.Result(), target.Op(), want)
		}
		return
	}
	switch d {
	case grammar.DecorationSpecId, grammar.DecorationBlock, grammar.DecorationBufferBlock, grammar.DecorationArrayStride, grammar.DecorationGLSLShared,
		grammar.DecorationGLSLPacked, grammar.DecorationCPacked, grammar.DecorationAliased, grammar.DecorationConstant, grammar.DecorationUniform,
		grammar.DecorationIndex, grammar.DecorationBinding, grammar.DecorationDescriptorSet, grammar.DecorationNoContraction, grammar.DecorationInputAttachmentIndex:
		c.forbid(Annotation, "", "cannot put %v on a member", d)
	}
}

// misplaced says where a decoration belongs, if that is not on an instruction with this opcode.
func misplaced(d grammar.Decoration, op grammar.Op) string {
	var ok bool
	var place string
	switch d {
	case grammar.DecorationSpecId:
		ok, place = op >= grammar.OpSpecConstantTrue && op <= grammar.OpSpecConstant, "a scalar specialization constant"
	case grammar.DecorationBlock, grammar.DecorationBufferBlock, grammar.DecorationGLSLShared, grammar.DecorationGLSLPacked, grammar.DecorationCPacked:
		ok, place = op == grammar.OpTypeStruct, "a struct type"
	case grammar.DecorationArrayStride:
		ok, place = op == grammar.OpTypeArray || op == grammar.OpTypeRuntimeArray || op == grammar.OpTypePointer, "an array or pointer type"
	case grammar.DecorationRowMajor, grammar.DecorationColMajor, grammar.DecorationMatrixStride:
		ok, place = false, "a member of a struct"
	case grammar.DecorationBuiltIn:
		ok, place = op == grammar.OpVariable || isConstant(op), "a variable or a constant"
	case grammar.DecorationNoPerspective, grammar.DecorationFlat, grammar.DecorationPatch, grammar.DecorationCentroid, grammar.DecorationSample,
		grammar.DecorationRestrict, grammar.DecorationAliased, grammar.DecorationVolatile, grammar.DecorationCoherent, grammar.DecorationNonWritable,
		grammar.DecorationNonReadable, grammar.DecorationXfbBuffer, grammar.DecorationXfbStride, grammar.DecorationComponent, grammar.DecorationStream,
		grammar.DecorationRestrictPointer, grammar.DecorationAliasedPointer:
		ok, place = op == grammar.OpVariable || op == grammar.OpFunctionParameter, "a variable or a parameter"
	case grammar.DecorationInvariant, grammar.DecorationConstant, grammar.DecorationLocation, grammar.DecorationIndex, grammar.DecorationBinding,
		grammar.DecorationDescriptorSet, grammar.DecorationInputAttachmentIndex:
		ok, place = op == grammar.OpVariable, "a variable"
	}
	return choose(ok, "", place)
}

// resource checks what Vulkan asks of a variable that the host provides.
func (c *checker) resource(class grammar.StorageClass, typ spirv.Inst) {
	if !c.vulkan || !typ.Exists() || c.in.Op() != grammar.OpVariable {
		return
	}
	if class != grammar.StorageClassPushConstant && (typ.Op() == grammar.OpTypeArray || typ.Op() == grammar.OpTypeRuntimeArray) {
		typ = typ.Def(1)
	}
	switch class {
	case grammar.StorageClassUniformConstant:
		if s := c.shapeOf(typ); !s.is(holdsOpaque | exotic) {
			c.forbid(Types, "UniformConstant-04655", "in UniformConstant memory must be an image, a sampler or another opaque type")
		}
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer, grammar.StorageClassPushConstant:
		if typ.Op() != grammar.OpTypeStruct {
			c.forbid(Types, choose(class == grammar.StorageClassPushConstant, "PushConstant-06808", "Uniform-06807"), "in %v memory must be a struct", class)
		}
	}
}
