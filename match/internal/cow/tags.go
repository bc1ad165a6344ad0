package cow

import (
	"math/bits"

	"github.com/routekit/routekit/match/internal/word"
)

// tags keep a byte of the hash of each of a few keys, so that a lookup reads no
// key but the one that it returns. Byte i is the tag of key i, or 0.
type tags [2]uint64

const maxTags = 16

// A tag is the hash's lowest byte, but never 0 or 1: word.Equal may then mark a
// wrong key, but not a missing one.
func tag(h uint64) byte { return byte(h) | 2 }

// candidates marks the keys that may have the hash h: bit 8i for key i, and
// bit 8i+1 for key i+8.
func (t *tags) candidates(h uint64) uint64 {
	return word.Equal(t[0], tag(h))>>7 | word.Equal(t[1], tag(h))>>6
}

// lowest returns the key of the lowest mark.
func lowest(marks uint64) int {
	bit := bits.TrailingZeros64(marks)
	return bit>>3 | bit&1<<3
}

func (t *tags) set(i int, tag byte) {
	shift := i % 8 * 8
	t[i/8] = t[i/8]&^(0xff<<shift) | uint64(tag)<<shift
}

// remove puts the last tag in the place of tag i.
func (t *tags) remove(i, last int) {
	t.set(i, byte(t[last/8]>>(last%8*8)))
	t.set(last, 0)
}
