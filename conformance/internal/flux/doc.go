// Package flux renders what Flux would apply from a repository.
//
// [Render] builds an entry folder, finds the Flux Kustomizations in the result,
// builds those whose source is the same repository, and so on. Builds run in
// parallel. Variables are filled in afterwards, because one Kustomization often
// takes them from a ConfigMap that another one brings.
package flux
