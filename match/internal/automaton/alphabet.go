package automaton

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// An alphabet sorts the runes into classes that a program does not tell apart. The
// 700 ranges of \pL are one class, so they cost a table no more than "a" does.
type alphabet struct {
	starts  []rune   // of the ranges, in order, from 0
	classOf []uint16 // by range
	samples []rune   // one rune of each class
}

// A runeSet identifies what an instruction reads. The copies of a repeated class
// share their ranges, so they have one identity.
type runeSet struct {
	ranges *rune
	single rune
	folds  bool
}

func runeSetOf(inst *syntax.Inst) runeSet {
	if len(inst.Rune) == 1 {
		return runeSet{single: inst.Rune[0], folds: syntax.Flags(inst.Arg)&syntax.FoldCase != 0}
	}
	return runeSet{ranges: &inst.Rune[0]}
}

// rangesOf returns the runes that inst reads, as pairs of a first and a last.
func rangesOf(inst *syntax.Inst) []rune {
	set := runeSetOf(inst)
	if set.ranges != nil {
		return inst.Rune
	}
	ranges := []rune{set.single, set.single}
	for r := unicode.SimpleFold(set.single); set.folds && r != set.single; r = unicode.SimpleFold(r) {
		ranges = append(ranges, r, r)
	}
	return ranges
}

// newAlphabet returns the classes that some sets of ranges make, unless b runs out.
func (b *builder) newAlphabet(sets [][]rune) (a alphabet, ok bool) {
	a.starts = []rune{0}
	for _, ranges := range sets {
		if !b.spend(len(ranges) * boundPrice) {
			return a, false
		}
		for pair := range slices.Chunk(ranges, 2) {
			a.starts = append(a.starts, pair[0], pair[1]+1)
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.Clone(slices.Compact(a.starts))

	// Each set moves the ranges that it covers from their group to a new one.
	type split struct{ by, into int }
	groups, splits := make([]int, len(a.starts)), make([]split, 1, 2*len(sets)+1)
	for n, ranges := range sets {
		for pair := range slices.Chunk(ranges, 2) {
			first, _ := slices.BinarySearch(a.starts, pair[0])
			i := first
			for ; a.starts[i] <= pair[1]; i++ {
				if splits[groups[i]].by != n+1 {
					splits[groups[i]] = split{n + 1, len(splits)}
					splits = append(splits, split{})
				}
				groups[i] = splits[groups[i]].into
			}
			if !b.spend((i - first) * visitPrice) {
				return a, false
			}
		}
	}
	numbers := make([]int, len(splits)) // of the groups' classes, from 1
	a.classOf = make([]uint16, len(groups))
	for i, group := range groups {
		if numbers[group] == 0 {
			a.samples = append(a.samples, a.starts[i])
			numbers[group] = len(a.samples)
		}
		a.classOf[i] = uint16(numbers[group] - 1)
	}
	return a, len(a.samples) <= maxNumber
}

func (a *alphabet) class(r rune) uint16 {
	i, found := slices.BinarySearch(a.starts, r)
	if !found {
		i--
	}
	return a.classOf[i]
}
