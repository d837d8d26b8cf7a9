package load

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// state is the JSON of a Fossilize entry, as far as shaders depend on it.
type state struct {
	ShaderModules     map[hash]moduleState
	ComputePipelines  map[hash]struct{ Stage *stageState }
	GraphicsPipelines map[hash]struct{ Stages []stageState }
}

type moduleState struct {
	CodeSize     uint64
	VarintOffset uint32
	Code         []byte // in place of the varints after the JSON
}

// stageBit is Vulkan's VkShaderStageFlagBits.
type stageBit uint32

const (
	taskStage stageBit = 0x40
	meshStage stageBit = 0x80
)

type stageState struct {
	Stage              stageBit
	Module             hash
	SpecializationInfo struct {
		Data       []byte
		MapEntries []struct{ ConstantID, Offset, Size uint32 }
	}
	PNext []struct{ SType, RequiredSubgroupSize uint32 }
}

// state reads an entry's JSON, and returns a reader of what follows that.
func (u *unpacker) state(e *entry) (s state, rest *bufio.Reader, err error) {
	rest, err = u.open(e)
	if err != nil {
		return s, nil, err
	}
	text, err := readJSON(rest)
	if err != nil {
		return s, nil, err
	}
	err = json.Unmarshal(text, &s)
	return s, rest, err
}

// stages returns the stages of a pipeline that run in workgroups.
func (u *unpacker) stages(e *entry) ([]stageState, error) {
	s, _, err := u.state(e)
	if err != nil {
		return nil, e.fault(err)
	}
	if compute := s.ComputePipelines[e.hash]; e.tag == computeTag && compute.Stage != nil {
		return []stageState{*compute.Stage}, nil
	}
	graphics, found := s.GraphicsPipelines[e.hash]
	if !found || e.tag != graphicsTag {
		return nil, e.fault(errors.New("it does not describe its pipeline"))
	}
	var stages []stageState
	var seen stageBit
	for _, stage := range graphics.Stages {
		if stage.Stage != taskStage && stage.Stage != meshStage {
			continue
		}
		if seen&stage.Stage != 0 {
			return nil, e.fault(errors.New("it has a stage twice"))
		}
		seen |= stage.Stage
		stages = append(stages, stage)
	}
	return stages, nil
}

// pipeline returns at least the hash, even with an error.
func (s stageState) pipeline(id hash) (*Pipeline, error) {
	const requiredSubgroupSizeInfo = 1000225001 // its VkStructureType
	p := &Pipeline{Hash: id.String(), Spec: map[uint32]uint64{}}
	for _, next := range s.PNext {
		if next.SType == requiredSubgroupSizeInfo {
			p.SubgroupSize = next.RequiredSubgroupSize
		}
	}
	data := s.SpecializationInfo.Data
	for _, constant := range s.SpecializationInfo.MapEntries {
		var bits [8]byte
		end := uint64(constant.Offset) + uint64(constant.Size)
		if end > uint64(len(data)) {
			return p, fmt.Errorf("the specialization constant %d lies outside its data", constant.ConstantID)
		}
		// Vulkan allows any size for an id that the shader does not use.
		if constant.Size > 0 && constant.Size <= uint32(len(bits)) {
			copy(bits[:], data[constant.Offset:end])
			p.Spec[constant.ConstantID] = binary.LittleEndian.Uint64(bits[:])
		}
	}
	return p, nil
}

func (u *unpacker) module(e *entry, limit int64) (*spirv.Module, error) {
	code, err := u.code(e, limit)
	if err != nil {
		return nil, e.fault(err)
	}
	return spirv.Decode(code)
}

func (u *unpacker) code(e *entry, limit int64) ([]byte, error) {
	// A word takes at most five bytes, or 16/3 in base64, and the JSON around it is short.
	if e.size > 2*limit+4096 {
		return nil, ErrTooLarge
	}
	s, rest, err := u.state(e)
	if err != nil {
		return nil, err
	}
	module, found := s.ShaderModules[e.hash]
	switch {
	case !found:
		return nil, errors.New("it does not describe its module")
	case module.CodeSize > uint64(limit) || int64(len(module.Code)) > limit:
		return nil, ErrTooLarge
	case module.Code != nil:
		return module.Code, nil
	case module.CodeSize%wordSize != 0:
		return nil, errors.New("its code is not a whole number of words")
	}
	if _, err := io.CopyN(io.Discard, rest, int64(module.VarintOffset)); err != nil {
		return nil, errors.New("its code lies outside it")
	}
	code, err := readVarints(rest, int(module.CodeSize))
	if err != nil || len(code) < int(module.CodeSize) {
		return code, err
	}
	// Reading on to the end makes the inflater compare its own checksum.
	if _, err := rest.ReadByte(); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return code, nil
}

// readVarints reads size bytes of code. It stops at the first word that cannot
// be SPIR-V, so that filler is not inflated, and leaves the message to the decoder.
func readVarints(r *bufio.Reader, size int) ([]byte, error) {
	code := make([]byte, 0, min(size, headSize))
	for instruction := headerSize; len(code) < size; {
		value, err := binary.ReadUvarint(r)
		if err != nil || value > math.MaxUint32 {
			return nil, fmt.Errorf("its code breaks off after %d of %d bytes", len(code), size)
		}
		at := len(code)
		code = binary.LittleEndian.AppendUint32(code, uint32(value))
		if at == 0 && !hasMagic(code) {
			break
		}
		if at == instruction {
			length := int(wordAt(code, at) >> 16)
			if length == 0 {
				break
			}
			instruction += length * wordSize
		}
	}
	return code, nil
}
