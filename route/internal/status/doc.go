// Package status spells out what the other stages have found.
//
// Faults go in. A [Fault] is a typed reason with a message, and says why something
// does not hold. The status of an object comes out, in upstream's conditions, and
// so do the problems that the command prints for it.
//
// The file conditions.go has every type of condition, every reason, and the
// constructor of each kind's status. No other package builds a condition.
package status
