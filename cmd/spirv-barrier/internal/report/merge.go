package report

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// An origin is the module and the variant that a finding is of.
type origin struct{ path, member, variant string }

func (o origin) String() string {
	name := ""
	if o.variant != "" {
		name = "[" + clip(o.variant) + "]"
	}
	if o.member != "" {
		name = "(" + clip(o.member) + name + ")"
	}
	return DisplayName(o.path) + name
}

// A Context is the opcodes around an instruction. It stands in for the source
// line of a stripped module, since modules built from one source share it.
type Context [7]grammar.Op

// Contexts returns that of each finding.
func Contexts(m *spirv.Module, findings []validate.Finding) []Context {
	contexts := make([]Context, len(findings))
	for i, f := range findings {
		in := m.At(f.Offset)
		for k := 0; in.Exists() && k < len(Context{}); k++ {
			at := in.Index() + spirv.Index(k-len(Context{})/2)
			contexts[i][k] = m.Inst(min(max(at, 0), spirv.Index(m.Len()-1))).Op()
		}
	}
	return contexts
}

// A likeness is what two findings must share to be the same.
type likeness struct {
	rule     validate.RuleID
	severity validate.Severity
	message  string
	// places holds the source lines of the finding, of its notes, and of the others with its cause.
	places  string
	context Context
	// fact is the one that its help suggests. The inputs in that tell apart causes that a context cannot.
	fact string
}

// A merged is a finding, and any others with its cause, with all that have it.
type merged struct {
	// file has only what names the first of those.
	file        *File
	group       []validate.Finding
	fingerprint string
	origins     []origin
	count       int // of the origins, with those that were not kept
	copies      int // of it in the first of those, as after unrolling
}

const (
	// maxMerged bounds the memory of a run. Beyond it, a finding may appear again.
	maxMerged  = 10_000
	maxOrigins = 10_000
)

// A merger holds findings back until it is known who else has them.
type merger struct {
	known   map[likeness]*merged
	waiting []*merged
	emit    func(*merged)
}

// add takes groups of a file's findings, each as their numbers.
func (m *merger) add(file *File, groups [][]int) {
	if len(groups) == 0 {
		return
	}
	named := &File{Path: file.Path, Member: file.Member, Variant: file.Variant, Binary: file.Binary}
	for _, numbers := range groups {
		key, comparable := likenessOf(file, numbers)
		if first := m.known[key]; first != nil && comparable {
			first.include(file.origin())
			continue
		}
		next := newMerged(named, file, numbers)
		if !comparable && m.waiting == nil {
			m.emit(next)
			continue
		}
		m.hold(key, next)
	}
}

func newMerged(named, file *File, numbers []int) *merged {
	next := &merged{file: named, group: convert(numbers, func(i int) validate.Finding { return file.Findings[i] })}
	if numbers[0] < len(file.Fingerprints) {
		next.fingerprint = file.Fingerprints[numbers[0]]
	}
	next.include(file.origin())
	return next
}

func (m *merger) hold(key likeness, next *merged) {
	if m.known == nil {
		m.known = map[likeness]*merged{}
	}
	m.known[key], m.waiting = next, append(m.waiting, next)
	if len(m.waiting) >= maxMerged {
		m.flush()
	}
}

func (m *merger) flush() {
	for _, next := range m.waiting {
		m.emit(next)
	}
	m.known, m.waiting = nil, nil
}

func (f *merged) include(o origin) {
	if f.count > 0 && f.origins[len(f.origins)-1] == o {
		if f.count == 1 {
			f.copies++
		}
		return
	}
	f.count++
	f.origins = append(f.origins[:min(len(f.origins), maxOrigins-1)], o)
}

func likenessOf(file *File, numbers []int) (key likeness, comparable bool) {
	f := file.Findings[numbers[0]]
	key = likeness{rule: f.Rule, severity: f.Severity, message: blankNumbers(f.Message)}
	// These are about the grammar and about a proof as a whole, wherever they stand.
	if file.Contexts != nil && (f.Rule == "unknown-instruction" || f.Rule == "race-unproven" && f.Notes == nil) {
		key.places = "anywhere"
		return key, true
	}
	if f.Source.Line == 0 || f.Source.File == "" {
		if file.Contexts != nil {
			_, fact, _ := strings.Cut(f.Help, "--assume")
			key.context, key.fact = file.Contexts[numbers[0]], blankAmounts(fact)
		}
		return key, key.context != Context{}
	}
	var places []string
	add := func(at validate.Location) {
		places = append(places, fmt.Sprintf("%q:%d:%q", at.Source.File, at.Source.Line, at.Source.Text))
	}
	for _, number := range numbers {
		add(file.Findings[number].Location)
	}
	for _, note := range f.Notes { // One line may have two causes, and two files one name.
		add(note.Location)
	}
	slices.Sort(places)
	key.places = strings.Join(slices.Compact(places), " ")
	return key, true
}

// blankNumbers leaves out the ids and the indexes of a message, which differ from one variant to the next.
func blankNumbers(message string) string {
	var kept strings.Builder
	inID, depth := false, 0
	for _, r := range message {
		digit := '0' <= r && r <= '9'
		if !digit || !inID && depth <= 0 {
			kept.WriteRune(r)
		}
		inID = r == '%' || inID && digit
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
	}
	return kept.String()
}

// blankAmounts leaves out the numbers of a text, but for those in brackets, as in push[4].
func blankAmounts(text string) string {
	inBrackets := false
	return strings.Map(func(r rune) rune {
		inBrackets = r == '[' || inBrackets && r != ']'
		if '0' <= r && r <= '9' && !inBrackets {
			return -1
		}
		return r
	}, text)
}

// others names those that have it beside the first, as path(member[variant, ...], ...), or is empty.
func (f *merged) others() string {
	const mostFiles, mostMembers, mostVariants = 8, 8, 6
	var files []string
	for inFile := range runs(f.origins[1:], func(o origin) string { return o.path }) {
		var members []string
		for inMember := range runs(inFile, func(o origin) string { return o.member }) {
			name := clip(inMember[0].member)
			if inMember[0].variant != "" {
				name += "[" + abridge(convert(inMember, func(o origin) string { return clip(o.variant) }), mostVariants) + "]"
			}
			members = append(members, name)
		}
		if inFile[0].member == "" {
			files = append(files, DisplayName(inFile[0].path)+members[0])
		} else {
			files = append(files, DisplayName(inFile[0].path)+"("+abridge(members, mostMembers)+")")
		}
	}
	return abridge(files, mostFiles)
}

// runs iterates over the stretches of a list that have one key.
func runs(all []origin, key func(origin) string) iter.Seq[[]origin] {
	return func(yield func([]origin) bool) {
		for len(all) > 0 {
			end := slices.IndexFunc(all, func(o origin) bool { return key(o) != key(all[0]) })
			if end < 0 {
				end = len(all)
			}
			if !yield(all[:end]) {
				return
			}
			all = all[end:]
		}
	}
}

func abridge(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// byCause puts together the findings that one cure would remove. Each group starts with one that has a witness, if any has.
func byCause(findings []validate.Finding) (groups [][]int) {
	type cause struct {
		rule   validate.RuleID
		offset int
	}
	numbers := map[cause]int{}
	for i, f := range findings {
		number, known := numbers[cause{f.Rule, f.Cause}]
		if !known || f.Cause == 0 {
			number, groups = len(groups), append(groups, nil)
			numbers[cause{f.Rule, f.Cause}] = number
		}
		place := len(groups[number])
		if place > 0 && findings[groups[number][0]].Witness == nil && f.Witness != nil {
			place = 0
		}
		groups[number] = slices.Insert(groups[number], place, i)
	}
	return groups
}

// singly gives each finding a group of its own.
func singly(findings []validate.Finding) (groups [][]int) {
	for i := range findings {
		groups = append(groups, []int{i})
	}
	return groups
}
