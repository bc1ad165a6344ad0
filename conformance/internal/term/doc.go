// Package term prints for people: in columns, in colour where that is welcome,
// and so that no value can act on the terminal.
//
// A [Printer] escapes every argument and trusts only formats, so a caller cannot
// forget to. [Progress] keeps one line up to date during long work.
package term
