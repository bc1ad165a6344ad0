package match

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// Package regexp simulates a nondeterministic automaton, at ten nanoseconds a byte
// or more. The expressions in routes are short and must match a whole value, so
// most have a small deterministic one, which follows one edge for each rune:
//
//	/v[0-9]+    start ─ "/" ─ state ─ "v" ─ state ─ "0" to "9" ─ accepting state ┐
//	                                                                └ "0" to "9" ┘

// A dfa is such an automaton. It is one array of edges, because with a thousand
// expressions the time goes into fetching the memory of the one that is tried.
type dfa struct {
	edges []edge
	start state
}

// A state is its edges, which are in order: edges[first:first+count].
type state struct {
	first   uint16
	count   uint8
	accepts bool
}

type edge struct {
	lo, hi rune
	to     state
}

// These limits bound the size of a dfa, and the time that it takes to make one.
const (
	maxInsts  = 512 // of the program
	maxRanges = 128 // of runes that the program tells apart
	maxStates = 256
)

func (d *dfa) matches(s string) bool {
	at := d.start
	for _, r := range s {
		i, end := int(at.first), int(at.first)+int(at.count)
		for i < end && d.edges[i].hi < r {
			i++
		}
		if i == end || r < d.edges[i].lo {
			return false
		}
		at = d.edges[i].to
	}
	return at.accepts
}

// compileDFA makes a state for each set of instructions that some text leads to.
// It gives up if the program is too large or looks around a position, as \b does.
func compileDFA(prog *syntax.Prog) (d dfa, ok bool) {
	if len(prog.Inst) > maxInsts || slices.ContainsFunc(prog.Inst, looksAround) {
		return dfa{}, false
	}
	b := dfaBuilder{prog: prog, bounds: rangeBounds(prog), sets: make([]instSet, 1, len(prog.Inst)), numbers: map[instSet]int{}}
	if len(b.bounds) > maxRanges {
		return dfa{}, false
	}
	b.sets[0].add(uint32(prog.Start))
	for anchors := syntax.EmptyBeginText; len(b.states) < len(b.sets); anchors = 0 {
		if b.addState(anchors); len(b.sets) > maxStates {
			return dfa{}, false
		}
	}
	for i, number := range b.targets {
		b.edges[i].to = b.states[number]
	}
	return dfa{slices.Clone(b.edges), b.states[0]}, true
}

func looksAround(inst syntax.Inst) bool {
	return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
}

// rangeBounds returns, in order, the runes at which some instruction may change its mind.
func rangeBounds(prog *syntax.Prog) (bounds []rune) {
	for _, inst := range prog.Inst {
		if len(inst.Rune) != 1 {
			for pair := range slices.Chunk(inst.Rune, 2) {
				bounds = append(bounds, pair[0], pair[1]+1)
			}
			continue
		}
		first := inst.Rune[0]
		bounds = append(bounds, first, first+1)
		if syntax.Flags(inst.Arg)&syntax.FoldCase != 0 {
			for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
				bounds = append(bounds, r, r+1)
			}
		}
	}
	slices.Sort(bounds)
	return slices.Compact(bounds)
}

type dfaBuilder struct {
	prog    *syntax.Prog
	bounds  []rune
	sets    []instSet       // by the number of their state
	numbers map[instSet]int // without the start: ^ holds only there, so no edge leads back to it
	states  []state         // those that have their edges
	edges   []edge
	targets []int // the number of the state that each edge leads to
}

// addState makes the state for the next set, where the given anchors hold.
func (b *dfaBuilder) addState(anchors syntax.EmptyOp) {
	set, s := b.sets[len(b.states)], state{first: uint16(len(b.edges))}
	waiting := set.follow(b.prog, anchors|syntax.EmptyEndText, nil)
	s.accepts = slices.ContainsFunc(waiting, func(inst *syntax.Inst) bool { return inst.Op == syntax.InstMatch })
	waiting = set.follow(b.prog, anchors, waiting[:0])
	for i := 1; i < len(b.bounds); i++ {
		lo, hi := b.bounds[i-1], b.bounds[i]-1
		to, ok := b.step(waiting, lo)
		if last := len(b.edges) - 1; ok && s.count > 0 && b.targets[last] == to && b.edges[last].hi+1 == lo {
			b.edges[last].hi = hi
		} else if ok {
			b.edges, b.targets = append(b.edges, edge{lo: lo, hi: hi}), append(b.targets, to)
			s.count++
		}
	}
	b.states = append(b.states, s)
}

// step returns the number of the state that r leads to, if any instruction takes it.
func (b *dfaBuilder) step(waiting []*syntax.Inst, r rune) (number int, ok bool) {
	var after instSet
	for _, inst := range waiting {
		if inst.MatchRune(r) {
			after.add(inst.Out)
			ok = true
		}
	}
	if !ok {
		return 0, false
	}
	if number, ok = b.numbers[after]; !ok {
		number = len(b.sets)
		b.numbers[after], b.sets = number, append(b.sets, after)
	}
	return number, true
}

// An instSet has a bit for each instruction of a program.
type instSet [maxInsts / 64]uint64

func (s *instSet) add(pc uint32)      { s[pc/64] |= 1 << (pc % 64) }
func (s *instSet) has(pc uint32) bool { return s[pc/64]>>(pc%64)&1 != 0 }

// follow appends the instructions that wait for a rune or for the end, and that
// those in s reach without reading one, where the given anchors hold.
func (s *instSet) follow(prog *syntax.Prog, anchors syntax.EmptyOp, waiting []*syntax.Inst) []*syntax.Inst {
	var seen instSet
	var visit func(pc uint32)
	visit = func(pc uint32) {
		if seen.has(pc) {
			return
		}
		seen.add(pc)
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			visit(inst.Out)
			visit(inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			visit(inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^anchors == 0 {
				visit(inst.Out)
			}
		default:
			waiting = append(waiting, inst)
		}
	}
	for pc := range uint32(len(prog.Inst)) {
		if s.has(pc) {
			visit(pc)
		}
	}
	return waiting
}
