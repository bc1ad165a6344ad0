// Package target decides where traffic goes.
package target
