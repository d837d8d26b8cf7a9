package load

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"strconv"
)

// A Fossilize archive is a header and then entries, in any order. Each has a
// tag and a hash in hexadecimal, four words that describe its payload, and that.
const (
	fossilizeMagic      = "\x81FOSSILIZEDB"
	fossilizeHeaderSize = 16
	entryHeaderSize     = 56

	oldestFossilize = 5
	newestFossilize = 6
)

type entryTag uint64

const (
	moduleTag   entryTag = 4
	graphicsTag entryTag = 6
	computeTag  entryTag = 7
)

type compression uint32

const (
	stored   compression = 1
	deflated compression = 2
)

type hash uint64

func (h hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

func (h *hash) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	*h = hash(value)
	return err
}

type entryKey struct {
	tag  entryTag
	hash hash
}

type entry struct {
	entryKey
	offset      int64
	payload     *region
	compression compression
	crc         uint32 // of the payload as it is stored, or 0
	size        int64  // once unpacked
}

// fossilizeMembers gives each stage of interest, grouped by module so that each is decoded once.
func fossilizeMembers(file *region, limit int64) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		index, pipelines, indexErr := readIndex(file)
		var u unpacker
		var modules []hash
		users := map[hash][]*entry{} // Stages are read again later, as their constants could fill memory.
		for _, e := range pipelines {
			stages, err := u.stages(e)
			if err != nil {
				member := newMember("pipeline-"+e.hash.String(), Fossilize, nil, err)
				member.Pipeline = &Pipeline{Hash: e.hash.String()}
				if !yield(member) {
					return
				}
			}
			for _, s := range stages {
				known := users[s.Module]
				if len(known) == 0 {
					modules = append(modules, s.Module)
				}
				if len(known) == 0 || known[len(known)-1] != e {
					users[s.Module] = append(known, e)
				}
			}
		}
		for _, module := range modules {
			for member := range u.uses(module, index[entryKey{moduleTag, module}], users[module], limit) {
				if !yield(member) {
					return
				}
			}
		}
		if indexErr != nil {
			yield(newMember(restName, Fossilize, nil, indexErr))
		}
	}
}

// uses gives a member for each stage of the pipelines that runs a module. The module's entry may be nil.
func (u *unpacker) uses(module hash, code *entry, pipelines []*entry, limit int64) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		shared := newMember("", Fossilize, nil, faultf(pipelines[0].offset, "the archive lacks the module %v", module))
		if code != nil {
			m, err := u.module(code, limit)
			shared = newMember("", Fossilize, m, err)
		}
		taken := names{}
		for _, e := range pipelines {
			stages, _ := u.stages(e) // They have been read before, and the caller watches the file.
			for _, s := range stages {
				if s.Module != module {
					continue
				}
				member := shared
				pipeline, err := s.pipeline(e.hash)
				if err != nil {
					member = newMember("", Fossilize, nil, e.fault(err))
				}
				// One pipeline may take its task and its mesh stage from one module.
				suffix := taken.unique(pipeline.Hash)[len(pipeline.Hash):]
				member.Name, member.Pipeline = module.String()+suffix, pipeline
				if !yield(member) {
					return
				}
			}
		}
	}
}

// readIndex finds the modules and pipelines. With an error, it returns those before the damage.
func readIndex(file *region) (index map[entryKey]*entry, pipelines []*entry, err error) {
	header := file.read(0, fossilizeHeaderSize)
	if len(header) < fossilizeHeaderSize {
		return nil, nil, faultf(0, "truncated: the archive ends inside its header")
	}
	if version := header[fossilizeHeaderSize-1]; version < oldestFossilize || version > newestFossilize {
		return nil, nil, faultf(fossilizeHeaderSize-1, "the archive has version %d of Fossilize's format, not %d or %d",
			version, oldestFossilize, newestFossilize)
	}
	index = map[entryKey]*entry{}
	for at := int64(fossilizeHeaderSize); ; {
		header := file.read(at, entryHeaderSize)
		if len(header) < entryHeaderSize { // An application may be killed as it writes, so this is no fault.
			return index, pipelines, nil
		}
		tag, tagErr := strconv.ParseUint(string(header[8:24]), 16, 64)
		id, hashErr := strconv.ParseUint(string(header[24:40]), 16, 64)
		if tagErr != nil || hashErr != nil {
			return index, pipelines, faultf(at, "no entry starts here, so the rest of the archive cannot be read")
		}
		field := func(i int) uint32 { return binary.LittleEndian.Uint32(header[40+wordSize*i:]) }
		e := &entry{
			entryKey:    entryKey{entryTag(tag), hash(id)},
			offset:      at,
			payload:     file.part(at+entryHeaderSize, int64(field(0))),
			compression: compression(field(1)),
			crc:         field(2),
			size:        int64(field(3)),
		}
		at += entryHeaderSize + int64(field(0))
		isPipeline := e.tag == graphicsTag || e.tag == computeTag
		if at > file.size || index[e.entryKey] != nil || !isPipeline && e.tag != moduleTag {
			continue
		}
		index[e.entryKey] = e
		if isPipeline {
			pipelines = append(pipelines, e)
		}
	}
}

func (e *entry) fault(cause error) error {
	if errors.Is(cause, ErrTooLarge) {
		return cause
	}
	return faultf(e.offset, "the entry %v is damaged: %v", e.hash, cause)
}

// unpacker reads payloads, one at a time. It keeps its buffers, which are larger than most entries.
type unpacker struct {
	raw, unpacked bufio.Reader
	inflater      io.ReadCloser
}

// open returns an entry's content, which ends at its declared size whatever it would inflate to.
func (u *unpacker) open(e *entry) (*bufio.Reader, error) {
	if e.crc != 0 {
		sum := crc32.NewIEEE()
		u.raw.Reset(e.payload.reader())
		if _, err := u.raw.WriteTo(sum); err != nil || sum.Sum32() != e.crc {
			return nil, errors.New("its checksum is wrong")
		}
	}
	u.raw.Reset(e.payload.reader())
	var content io.Reader = &u.raw
	switch e.compression {
	case stored:
	case deflated:
		if err := u.resetInflater(); err != nil {
			return nil, err
		}
		content = u.inflater
	default:
		return nil, fmt.Errorf("its compression %d is unknown", e.compression)
	}
	u.unpacked.Reset(io.LimitReader(content, e.size))
	return &u.unpacked, nil
}

func (u *unpacker) resetInflater() (err error) {
	if used, ok := u.inflater.(zlib.Resetter); ok {
		return used.Reset(&u.raw, nil)
	}
	u.inflater, err = zlib.NewReader(&u.raw)
	return err
}

// readJSON returns the text that opens a payload, up to a zero byte or the end.
func readJSON(content *bufio.Reader) ([]byte, error) {
	const maxJSON = 1 << 20 // A pipeline takes a few thousand bytes.
	var text []byte
	for len(text) <= maxJSON {
		part, err := content.ReadSlice(0)
		text = append(text, part...)
		if err == nil || errors.Is(err, io.EOF) {
			return bytes.TrimSuffix(text, []byte{0}), nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
	return nil, errors.New("its description is over 1 MiB long")
}
