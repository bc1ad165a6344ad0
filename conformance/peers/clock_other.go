//go:build !unix

package main

import "time"

// cpuTime falls back on the wall clock, so the machine should be idle.
func cpuTime() time.Duration { return wallTime() }
