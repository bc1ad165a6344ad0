// Package rawurl splits a URL without decoding or judging its parts. net/url
// refuses a broken escape and respells odd ones, but how a router treats them
// is just what a test may want to know.
package rawurl
