// Package config reads .routekit.yaml, which holds a repository's inputs,
// variables and options, a named set of them for each cluster, and the problems
// to ignore.
//
// The file is a list of flags in another spelling. [Read] is given the flags that
// may be stored, so a new flag of the command is a new key without any code here.
// It is a stored format: every file of version 1 must stay readable, and
// the command has a test that reads one.
package config
