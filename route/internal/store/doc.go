// Package store holds the objects that are compiled, and is the only way for a
// stage to reach them.
//
// Objects go into a [Store]. Each task of the compiler gets a [Reader] of it, and
// answers come out: an object by its key, whether a ReferenceGrant permits a
// reference, whether a selector admits a namespace, or a parsed certificate. The
// Reader records each question, so the task runs again when the answer changes.
//
// The Reader also collects what a task has to say beside a status: what it assumed
// about missing objects, and what it found to have no effect.
package store
