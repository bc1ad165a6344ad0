package value

// This file runs a set as an automaton, one rune at a time. Package regexp can only
// match a whole text, while a search must stop after any rune and try several next ones.

import (
	"regexp/syntax"
	"slices"
)

// A position is all that an automaton needs to know of the text behind it.
type position struct {
	previous rune // one rune for each class that \b, ^ and segments tell apart; -1 at the start
	slashes  int  // up to the first that ends gRPC's two segments
}

var start = position{previous: -1}

func (p position) after(r rune) position {
	switch {
	case r == '/':
		return position{r, min(p.slashes+1, 3)}
	case r == '\n':
		return position{r, p.slashes}
	case syntax.IsWordChar(r):
		return position{'a', p.slashes}
	}
	return position{'-', p.slashes}
}

// threads are the instructions that a set's program may be at, sorted.
// With none left, no continuation of the text is in the set.
type threads []uint32

func (s *Set) initial() threads { return threads{uint32(s.program().Start)} }

// step returns the threads that are left after one more rune.
func (s *Set) step(from threads, at position, r rune) threads {
	if s.segment > 0 {
		switch {
		case at.slashes != s.segment:
			return from
		case r == '/' && s.accepts(from, at):
			return from
		case r == '/':
			return nil
		}
	}
	var to threads
	s.follow(from, at, r, func(inst *syntax.Inst) {
		if consumes(inst, r) {
			to = append(to, inst.Out)
		}
	})
	slices.Sort(to)
	return slices.Compact(to)
}

// accepts reports whether the text so far is in the set.
func (s *Set) accepts(from threads, at position) bool {
	if s.segment > 0 && at.slashes != s.segment {
		return at.slashes > s.segment && len(from) > 0
	}
	accepted := false
	s.follow(from, at, -1, func(inst *syntax.Inst) { accepted = accepted || inst.Op == syntax.InstMatch })
	return accepted
}

// follow visits each instruction that matches or consumes a rune, and that the
// threads reach without consuming one. The next rune is -1 at the end.
func (s *Set) follow(from threads, at position, next rune, visit func(*syntax.Inst)) {
	if s.segment > 0 && at.previous == '/' {
		at.previous = -1
	}
	context := syntax.EmptyOpContext(at.previous, next)
	prog := s.program()
	seen := make([]uint64, len(prog.Inst)/64+1)
	pending := append(make(threads, 0, 16), from...)
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[pc/64]>>(pc%64)&1 == 1 {
			continue
		}
		seen[pc/64] |= 1 << (pc % 64)
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				pending = append(pending, inst.Out)
			}
		default:
			visit(inst)
		}
	}
}

func consumes(inst *syntax.Inst, r rune) bool {
	switch inst.Op {
	case syntax.InstRune, syntax.InstRune1:
		return inst.MatchRune(r)
	case syntax.InstRuneAny:
		return true
	case syntax.InstRuneAnyNotNL:
		return r != '\n'
	}
	return false
}
