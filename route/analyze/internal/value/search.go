package value

// This file runs the automata of several sets side by side on ever longer texts. Two
// texts that leave all automata in the same states have the same future, so only one
// of them is extended. When no new state turns up, there is provably no such text.

import (
	"encoding/binary"
	"slices"
	"unicode"
)

// maxStates bounds one search, whose states can be exponentially many.
const maxStates = 2000

// stepsPerWork is how many steps of one automaton count as one of [Finder.Work].
const stepsPerWork = 16

// A state is where some text leaves all the automata.
type state struct {
	text    string
	at      position
	threads []threads // by set
}

// search returns a shortest string that is in the first wanted sets and in
// none of the others.
func (f *Finder) search(sets []*Set, wanted int) (string, Verdict) {
	first := state{at: start}
	for _, s := range sets {
		first.threads = append(first.threads, s.initial())
	}
	runes := alphabet(sets)
	queue := []state{first}
	seen := map[string]bool{first.key(): true}
	for i := 0; i < len(queue); i++ {
		if f.Work += 1 + len(runes)*len(sets)/stepsPerWork; i == maxStates {
			return "", Undecided
		}
		from := queue[i]
		if from.solves(sets, wanted) {
			return from.text, Found
		}
		for _, r := range runes {
			if to, ok := from.step(sets, wanted, r); ok {
				if key := to.key(); !seen[key] {
					seen[key] = true
					queue = append(queue, to)
				}
			}
		}
	}
	return "", None
}

func (st state) solves(sets []*Set, wanted int) bool {
	for i, s := range sets {
		if s.accepts(st.threads[i], st.at) != (i < wanted) {
			return false
		}
	}
	return true
}

// step reports false if r leaves a wanted set behind for good.
func (st state) step(sets []*Set, wanted int, r rune) (state, bool) {
	var all []threads
	for i, s := range sets {
		next := s.step(st.threads[i], st.at, r)
		if len(next) == 0 && i < wanted {
			return state{}, false
		}
		all = append(all, next)
	}
	return state{st.text + string(r), st.at.after(r), all}, true
}

func (st state) key() string {
	key := []byte{byte(st.at.previous), byte(st.at.slashes)}
	for _, list := range st.threads {
		key = binary.AppendUvarint(key, uint64(len(list)))
		for _, pc := range list {
			key = binary.AppendUvarint(key, uint64(pc))
		}
	}
	return string(key)
}

// readable are the runes that a witness is spelled with, where it has a choice.
const readable = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_./~"

// alphabet returns one rune of each class that the sets do not tell apart.
func alphabet(sets []*Set) []rune {
	// Every class starts at an edge of a range, or of what position.after sees.
	edges := []rune{0, '\n', '\n' + 1, '9' + 1, 'Z' + 1, '_' + 1, 'z' + 1, 0xE000}
	for _, s := range sets {
		for _, inst := range s.program().Inst {
			for _, r := range inst.Rune {
				edges = append(edges, r, r+1)
				for other := unicode.SimpleFold(r); len(inst.Rune) == 1 && other != r; other = unicode.SimpleFold(other) {
					edges = append(edges, other, other+1)
				}
			}
		}
	}
	slices.Sort(edges)

	var runes []rune
	var class []byte
	seen := map[string]bool{}
	for _, r := range append([]rune(readable), slices.Compact(edges)...) {
		class = append(class[:0], byte(start.after(r).previous))
		for _, s := range sets {
			for pc := range s.prog.Inst {
				if consumes(&s.prog.Inst[pc], r) {
					class = binary.AppendUvarint(class, uint64(pc+1))
				}
			}
			class = append(class, 0)
		}
		if r <= unicode.MaxRune && !unicode.Is(unicode.Cs, r) && !seen[string(class)] {
			seen[string(class)] = true
			runes = append(runes, r)
		}
	}
	return runes
}
