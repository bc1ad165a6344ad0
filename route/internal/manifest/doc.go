// Package manifest reads files into objects. It is the machinery of route.Load,
// route.Parse and route.FromKubernetes.
//
// A [Batch] first reads all its input, which package document cuts into chunks,
// so that input past a limit is refused before any time goes into parsing it.
// Then it decodes the chunks in parallel. Each document is parsed into a tree,
// dispatched on its group and kind, checked and defaulted against its schema
// from package crd, and copied into its struct, after which the tree is dropped.
// Last, the results are joined in the order of the input.
package manifest
