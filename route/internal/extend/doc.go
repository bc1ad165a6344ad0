// Package extend runs the caller's code on objects of the caller's kinds.
//
// An object goes in, with the function that the caller registered for its kind. The
// function gets a [Reader], which decodes the spec and reads other objects under
// ReferenceGrants. A [Result] comes out: the function's value, or its error as a fault.
//
// [Kinds] keeps that result for as long as a route refers to the object. So a filter
// that a thousand rules use is compiled once, and again only if it or something that
// it read has changed.
package extend
