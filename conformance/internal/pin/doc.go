// Package pin writes a test file that expects what a table does today.
//
// The requests come from comparing the table with an empty one: every match that
// can win shows up there as a change, with a request that it takes.
package pin
