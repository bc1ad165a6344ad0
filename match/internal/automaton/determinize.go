package automaton

import (
	"encoding/binary"
	"math"
	"regexp/syntax"
	"slices"

	"github.com/routekit/routekit/match/internal/cost"
)

// This file makes a table from a program, with a state for each set of instructions
// that some text leads to. There can be exponentially many, so it counts its work
// and gives up at a limit.

const (
	boundPrice = 120 // to sort and find one end of a range
	visitPrice = 12  // to pass an instruction or a range
	cellPrice  = 10  // to note the state that a class leads to
	findPrice  = 30  // to look that state up, unless it is the dead one
	statePrice = 400

	maxNumber = math.MaxUint16 // of states, and of classes
)

// A position is a state in the making.
type position struct {
	reached  []uint32
	previous rune // the kind of the last rune
}

type builder struct {
	prog        *syntax.Prog
	looksAround bool // with \b or a line anchor
	spent       cost.Steps
	limit       cost.Steps

	table     *table
	reads     [][]uint16 // the classes that each instruction reads
	positions []position // by state
	numbers   map[string]uint16

	walker walker
	next   [][]uint32 // by class: what the state at hand leads to
	key    []byte
}

func (b *builder) spend(steps int) bool {
	b.spent += cost.Steps(steps)
	return b.spent <= b.limit
}

// determinize returns a nil table if it would cost more than limit.
func determinize(prog *syntax.Prog, limit cost.Steps) (t *table, spent cost.Steps) {
	b := builder{prog: prog, limit: limit, table: new(table), numbers: map[string]uint16{}}
	b.looksAround = slices.ContainsFunc(prog.Inst, func(inst syntax.Inst) bool {
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
	})
	if !b.classify() {
		return nil, b.spent
	}
	b.positions = []position{dead: {}, start: {[]uint32{uint32(prog.Start)}, noRune}}
	for state := 0; state < len(b.positions); state++ { //nolint:intrange // addRow finds further states
		if !b.addRow(b.positions[state]) {
			return nil, b.spent
		}
	}
	b.table.finish()
	return b.table, b.spent
}

// classify makes the alphabet, and finds the classes that each instruction reads.
func (b *builder) classify() (ok bool) {
	var sets [][]rune
	classes := map[runeSet][]uint16{}
	for pc := range b.prog.Inst {
		if inst := &b.prog.Inst[pc]; len(inst.Rune) > 0 {
			if _, seen := classes[runeSetOf(inst)]; !seen {
				classes[runeSetOf(inst)], sets = nil, append(sets, rangesOf(inst))
			}
		}
	}
	if b.looksAround {
		sets = append(sets, []rune{'\n', '\n'}, []rune{'0', '9', 'A', 'Z', '_', '_', 'a', 'z'})
	}
	if b.table.alphabet, ok = b.newAlphabet(sets); !ok || !b.spend(len(sets)*len(b.table.samples)*visitPrice) {
		return false
	}
	b.reads, b.next = make([][]uint16, len(b.prog.Inst)), make([][]uint32, len(b.table.samples))
	for pc := range b.prog.Inst {
		inst := &b.prog.Inst[pc]
		if len(inst.Rune) == 0 {
			continue
		}
		if b.reads[pc] = classes[runeSetOf(inst)]; b.reads[pc] != nil {
			continue
		}
		for class, r := range b.table.samples {
			if inst.MatchRune(r) {
				b.reads[pc] = append(b.reads[pc], uint16(class))
			}
		}
		classes[runeSetOf(inst)] = b.reads[pc]
	}
	return true
}

// The kinds of rune that anchors tell apart, each as one of its members.
var kinds = []rune{' ', 'a', '\n'}

func (b *builder) kindOf(r rune) rune {
	switch {
	case b.looksAround && syntax.IsWordChar(r):
		return 'a'
	case b.looksAround && r == '\n':
		return '\n'
	}
	return ' '
}

// addRow adds the next state to the table, and notes the new states that it leads to.
func (b *builder) addRow(p position) bool {
	t, w := b.table, &b.walker
	t.accepts = append(t.accepts, w.follow(b.prog, p.reached, p.previous, noRune))
	b.spend(statePrice + len(w.queue)*visitPrice)
	for _, kind := range kinds {
		if b.kindOf(kind) != kind {
			continue
		}
		w.follow(b.prog, p.reached, p.previous, kind)
		b.spend(len(w.queue) * visitPrice)
		for _, pc := range w.waiting {
			if !b.spend(len(b.reads[pc]) * 2 * visitPrice) {
				return false
			}
			for _, class := range b.reads[pc] {
				if b.kindOf(t.samples[class]) == kind {
					b.next[class] = append(b.next[class], b.prog.Inst[pc].Out)
				}
			}
		}
	}
	for class, reached := range b.next {
		if len(reached) > 0 {
			b.spend(findPrice)
		}
		t.next = append(t.next, b.number(reached, b.kindOf(t.samples[class])))
		b.next[class] = reached[:0]
	}
	return b.spend(len(b.next)*cellPrice) && len(b.positions) <= maxNumber
}

// number returns the state of a position. It reorders reached.
func (b *builder) number(reached []uint32, previous rune) uint16 {
	if len(reached) == 0 {
		return dead
	}
	slices.Sort(reached)
	reached = slices.Compact(reached)
	b.key = append(b.key[:0], byte(previous))
	for _, pc := range reached {
		b.key = binary.AppendUvarint(b.key, uint64(pc))
	}
	state, ok := b.numbers[string(b.key)]
	if !ok {
		state = uint16(len(b.positions))
		b.numbers[string(b.key)] = state
		b.positions = append(b.positions, position{slices.Clone(reached), previous})
	}
	return state
}
