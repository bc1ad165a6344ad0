// Package cow is a copy-on-write map.
//
// One goroutine writes a [Map] and hands out snapshots. A snapshot costs
// nothing, and the next write copies only the few nodes on the way to its key,
// so a table of any size can be republished after one change in microseconds.
// As with a Go slice, the rare addition that doubles a Map takes time in line
// with its size, and a deletion releases the key and value but not their room.
package cow
