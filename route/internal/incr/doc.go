// Package incr redoes only the work that a change affects. It knows nothing of
// Gateway API.
//
// Work is divided into stages, and a [Stage] runs one [Task] for each key that is
// due. A task reads its inputs from a [Collection], or through something that is
// built on one: a [View] of a part of each value, an [Index], or a [Memo] of a
// function. Each of these takes the task as an argument and records the read,
// even of a key that has no value. When what was read changes, the task is due again.
//
// A task writes its output to another collection. If the output equals the last
// one, the collection keeps the old value and no reader runs.
//
// For example, a route's task asks an index whether a grant permits a reference.
// A second grant for the same reference leaves the answer as it was, so the route
// is not compiled again. Deleting both grants changes the answer, and it is.
package incr
