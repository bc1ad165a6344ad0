package automaton

import (
	"regexp/syntax"
	"sync"
)

// A simulation runs a program by keeping all the instructions that the text so far
// leads to. Making a table takes the same steps, once for every text.
type simulation struct{ prog *syntax.Prog }

// bytePrice takes every instruction to be reached at every byte.
func (m simulation) bytePrice() (price float32) {
	for _, inst := range m.prog.Inst {
		switch {
		case len(inst.Rune) == 1 && syntax.Flags(inst.Arg)&syntax.FoldCase != 0:
			price += 60 // it goes through the rune's cases
		case len(inst.Rune) > 8:
			price += 30 // it searches the ranges
		default:
			price += 12
		}
	}
	return price
}

// noRune stands before and after the text.
const noRune = -1

var walkers = sync.Pool{New: func() any { return new(walker) }}

func (m simulation) matches(s string) bool {
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	w.reached = append(w.reached[:0], uint32(m.prog.Start))
	previous := rune(noRune)
	for _, r := range s {
		w.follow(m.prog, w.reached, previous, r)
		w.reached, previous = w.reached[:0], r
		for _, pc := range w.waiting {
			if inst := &m.prog.Inst[pc]; inst.MatchRune(r) {
				w.reached = append(w.reached, inst.Out)
			}
		}
		if len(w.reached) == 0 {
			return false
		}
	}
	return w.follow(m.prog, w.reached, previous, noRune)
}

// A walker holds the memory for going through a program.
type walker struct {
	reached []uint32 // by the last rune
	waiting []uint32 // for the next rune
	queue   []uint32
	seen    []bool // all false between walks
}

// follow goes from some instructions, between two runes, as far as it can without
// reading. It leaves in w.waiting those that read a rune, and in w.queue all that it
// passed. It reports whether it came to the end of the program.
func (w *walker) follow(prog *syntax.Prog, from []uint32, before, after rune) (ends bool) {
	if len(w.seen) < len(prog.Inst) {
		w.seen = make([]bool, len(prog.Inst))
	}
	seen, queue, waiting := w.seen, w.queue[:0], w.waiting[:0]
	visit := func(pc uint32) {
		if !seen[pc] {
			seen[pc], queue = true, append(queue, pc)
		}
	}
	for _, pc := range from {
		visit(pc)
	}
	anchors := syntax.EmptyOpContext(before, after)
	for i := 0; i < len(queue); i++ {
		switch inst := &prog.Inst[queue[i]]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			visit(inst.Out)
			visit(inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			visit(inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^anchors == 0 {
				visit(inst.Out)
			}
		case syntax.InstMatch:
			ends = true
		case syntax.InstFail:
		default:
			waiting = append(waiting, queue[i])
		}
	}
	for _, pc := range queue {
		seen[pc] = false
	}
	w.queue, w.waiting = queue, waiting
	return ends
}
