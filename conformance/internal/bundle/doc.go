// Package bundle joins manifests from many places into the one YAML text that
// a driver is sent, and remembers where each line came from, so that a driver's
// complaint about line 212 can be shown at its file and line.
//
// It also finds files: manifests and test files, by the loader's rules.
package bundle
