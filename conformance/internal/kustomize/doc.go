// Package kustomize runs the user's kustomize or kubectl, and traces what it
// prints back to the files that people edit.
//
// [Tool.Build] renders a folder through a kustomization in a temporary folder,
// which asks Kustomize to note the file that each object came from. Nothing is
// written to the user's files. Kustomize knows no lines, so [Resource.Locate]
// finds them: it lines the rendered object up with its original and with each
// patch that may apply, and takes the place where the same value is written.
package kustomize
