// Package inspect compiles objects as routekit's tools do, and finds things in
// the table by the names that people give them.
package inspect
