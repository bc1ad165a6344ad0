// Package lines reads the lines of the driver protocol. It holds at most [Max]
// bytes of a line, and stays in step after one that is longer.
package lines
