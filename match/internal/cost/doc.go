// Package cost keeps the account of what one route's matches cost. Packages match
// and match/expr both draw on it.
//
// Costs are counted in steps, and never timed, so that every replica comes to the
// same verdict. The prices are set so that a step takes about a nanosecond at worst.
// There are two limits. One is for compiling. The other is for running all of the
// route's matches on one request whose values have [ValueSize] bytes each.
package cost
