// Package analyze answers questions about all requests at once: which rules
// can never win, which redirects go round in a circle, and what a change of
// manifests does to traffic.
//
// [Check] looks at one table, and [Diff] at two. Neither guesses. A rule is
// called shadowed only with a proof, and a loop or a change comes with requests
// that were run through the tables.
//
// [Lint] and [Review] go further with the objects around a table, those of unknown
// kinds included. Lint finds likely mistakes, and Review the settings and policies
// that a change edits.
//
// # How it works
//
// A condition can only ask for something to be in a request, never for it to be
// absent. So a match has its best chance on the simplest request that meets it.
// If another match takes it, the request is changed to fail one
// condition of that match, each in turn, and tried again. The search ends with
// a witness, or with the matches that between them leave no way through.
//
// Regular expressions are compared as automata, up to a limit on states.
// An extension, such as CEL, counts as a yes or no that the search may choose
// freely, except that equal expressions agree. A request has the scheme of its listener's protocol.
package analyze
