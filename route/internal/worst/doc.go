// Package worst holds only tests. They build the costliest routes that we know of,
// and hold the match budget to them:
//
//	go test -run '^$' -bench Worst ./route/internal/worst
//	go test -run '^$' -fuzz Worst ./route/internal/worst
//
// Both fail for a route that takes over 100 ms to compile, or adds over 5 ms to a
// request with a path of 1 KiB. Run them on a quiet machine.
package worst
