// Package gitrev copies a Git revision into a temporary folder, by running the
// user's git. It uses an index file of its own, so the checkout, its index and
// its list of worktrees stay as they are.
package gitrev
