// Package child talks to another process, a line at a time, and survives
// whatever that process does: it may hang, die, never read, write without end
// or leave children behind.
//
// On Unix the process gets a group of its own, and all of the group is killed
// with it. Elsewhere only the process itself is.
package child
