package load

import (
	"errors"
	"fmt"
	"iter"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// maxName bounds what a file can make each member carry.
const maxName = 1024

// absence is the fault of a file in which nothing looks like a module.
type absence struct{ fault error }

func (a absence) Error() string   { return a.fault.Error() }
func (a absence) Unwrap() []error { return []error{a.fault, ErrNoModules} }

func noModules(form Form, reason string) Member {
	return Member{Form: form, Err: absence{&spirv.FormatError{Reason: reason}}}
}

func faultf(offset int64, format string, args ...any) error {
	return &spirv.FormatError{Offset: int(offset), Reason: fmt.Sprintf(format, args...)}
}

// decode is [spirv.Decode] with its error's type made plain.
func decode(data []byte) (*spirv.Module, *spirv.FormatError) {
	m, err := spirv.Decode(data)
	fault, _ := errors.AsType[*spirv.FormatError](err)
	return m, fault
}

// newMember gives a form only to what was read.
func newMember(name string, form Form, m *spirv.Module, err error) Member {
	if err == nil {
		return Member{Name: name, Form: form, Module: m}
	}
	if _, damaged := errors.AsType[*spirv.FormatError](err); !damaged {
		form = ""
	}
	return Member{Name: name, Form: form, Err: err}
}

func only(member Member) iter.Seq[Member] {
	return func(yield func(Member) bool) { yield(member) }
}

// nameAt names a module by its offset in something that may have a name.
func nameAt(base string, offset int64) string {
	switch {
	case base == "":
		return fmt.Sprintf("%#x", offset)
	case offset == 0:
		return base
	}
	return fmt.Sprintf("%s+%#x", base, offset)
}

// names counts the uses of each name in a file.
type names map[string]int

// unique returns name, with a suffix if it is taken.
func (n names) unique(name string) string {
	free := name
	for n[free] > 0 {
		n[name]++
		free = fmt.Sprintf("%s#%d", name, n[name])
	}
	n[free] = 1
	return free
}

// candidate is a member of a file that may turn out to be no container.
type candidate struct {
	Member
	// alone is its error if it has no sibling: padding is allowed only in a
	// container, since a driver that is given the whole file would refuse it.
	alone error
	// stray marks what hardly looks like a module. It counts only if nothing else does.
	stray bool
}

func (c candidate) asWholeFile() Member {
	member := c.Member
	if c.alone != nil {
		member = newMember("", c.Form, nil, c.alone)
	}
	if c.stray && member.Form != "" && member.Err != nil {
		member.Err = absence{member.Err}
	}
	member.Name = ""
	if c.Form == CArray {
		member.Variable = c.Name
	}
	return member
}

// oneOrMany holds the first member back until it knows whether that needs its name.
func oneOrMany(candidates iter.Seq[candidate], none func() Member) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		taken := names{}
		emit := func(member Member) bool {
			member.Name = taken.unique(member.Name)
			return yield(member)
		}
		var first candidate
		count := 0
		for c := range candidates {
			if c.stray {
				if count == 0 && !first.stray {
					first = c
				}
				continue
			}
			count++
			if count == 1 {
				first = c
				continue
			}
			if count == 2 && !emit(first.Member) {
				return
			}
			first = candidate{}
			if !emit(c.Member) {
				return
			}
		}
		switch {
		case count == 1 || first.stray:
			yield(first.asWholeFile())
		case count == 0:
			yield(none())
		}
	}
}

// indexed reads a container that needs random access. Its reader must name every member.
func indexed(in *input, form Form, read func(*region, int64) iter.Seq[Member], ifEmpty string) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		file, err := in.randomAccess()
		if err != nil {
			yield(Member{Err: err})
			return
		}
		found := false
		for member := range read(file, in.limit) {
			if file.file.err != nil {
				break
			}
			found = true
			if !yield(member) {
				return
			}
		}
		switch err := file.file.err; {
		case err != nil && found:
			yield(Member{Name: restName, Err: err})
		case err != nil:
			yield(Member{Err: err})
		case !found:
			yield(noModules(form, ifEmpty))
		}
	}
}

// restName stands for all that a failed read has left unseen.
const restName = "(rest)"
