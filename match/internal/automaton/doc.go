// Package automaton runs regular expressions at a cost that is known beforehand.
//
// Package regexp simulates a nondeterministic automaton, so its time for each byte
// grows with the expression. The expressions in routes only need a yes or a no, and
// nearly all have a deterministic automaton of modest size, which takes one step for
// each rune however large the expression is:
//
//	/v[0-9]+    start ─ "/" ─ state ─ "v" ─ state ─ "0" to "9" ─ accepting state ┐
//	                                                                └ "0" to "9" ┘
//
// [Parse] and [Whole] or [Anywhere] build one at the cost of an account. A small one
// is kept as a list of edges, and a large one as a table. An expression with too
// many states, such as ".*a.{30}", is simulated, and is priced accordingly.
package automaton
