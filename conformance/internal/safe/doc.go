// Package safe keeps text from manifests, requests and drivers from acting on a
// terminal or breaking a report. What is not visible is escaped, never dropped,
// so the reader still sees that it is there.
package safe
