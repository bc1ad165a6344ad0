// Package expect reads the expect field of a test and compares it with a reply.
//
// An expectation is a list of checks, one for each field that the test states.
// Null states that a field is absent or empty, so it reads as the zero value.
package expect
