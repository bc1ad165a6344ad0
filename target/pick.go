package target

import "math/rand/v2"

// Pick chooses one of n items, each in proportion to its weight, and returns
// its index. It returns -1 if no weight is above zero.
//
// The random number comes from intN, which works like [rand.IntN]. A nil intN
// means that function.
func Pick(n int, weight func(i int) int, intN func(n int) int) int {
	total := 0
	for i := range n {
		total += max(weight(i), 0)
	}
	if total <= 0 {
		return -1
	}
	if n == 1 {
		return 0
	}
	left := random(total, intN)
	for i := range n {
		if left -= max(weight(i), 0); left < 0 {
			return i
		}
	}
	return -1
}

func random(n int, intN func(int) int) int {
	if intN == nil {
		return rand.IntN(n)
	}
	return intN(n)
}
