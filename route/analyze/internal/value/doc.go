// Package value finds a string that is in some sets and outside others, or
// proves that there is none. The sets are the conditions that a match puts on
// one part of a request: lists of values, path prefixes, address prefixes and
// regular expressions.
//
// A few guesses settle everything but regular expressions. For those, all the
// sets run as automata in step, and a breadth-first search looks for a state
// in which the right ones accept.
package value
