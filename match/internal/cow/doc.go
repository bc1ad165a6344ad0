// Package cow holds the copy-on-write containers that the matcher trees are
// made of. Each is a small value whose zero value is empty, and a copy of that
// value is a snapshot.
//
// Changes name an [Epoch]. Memory that was allocated in the same epoch is
// changed in place, and older memory is copied first. So a writer that moves to
// a new epoch after each snapshot builds in bulk at the speed of a mutable
// container, yet never disturbs a reader.
package cow

// An Epoch is the time between two snapshots. A writer never reuses one.
// Two writers may be in the same one, if all memory that they share is older.
type Epoch uint64
