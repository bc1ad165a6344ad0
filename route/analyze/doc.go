// Package analyze answers questions about all requests at once: which rules
// can never win, which redirects go round in a circle, and what a change of
// manifests does to traffic.
//
// [Check] looks at one table, and [Diff] at two. Neither guesses. A rule is
// called shadowed only with a proof, and a loop or a change comes with requests
// that were run through the tables.
//
// # How it works
//
// Conditions only ever ask for something to be in a request, so a match has
// its best chance on the barest request that meets it. That request goes to a
// matcher tree. If another match takes it, the request is changed to fail one
// condition of that match, each in turn, and tried again. The search ends with
// a witness, or with the matches that between them leave no way through.
//
// Regular expressions are compared as automata, up to a limit on states.
// An extension, such as CEL, is a yes or no that is independent of all but the
// same expression. A request has the scheme of its listener's protocol.
package analyze
