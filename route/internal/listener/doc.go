// Package listener works out which listeners a Gateway has, and which of them can
// serve.
//
// A GatewayClass, a Gateway and its ListenerSets go in. For the Gateway and for
// each ListenerSet a [Parent] comes out, which holds a verdict on each listener:
// the route kinds that it admits, its certificates, its filters and its conflicts.
//
// The work has three steps, each for one object, so that a change to one of ten
// thousand ListenerSets costs no more than a change to one of ten:
//
//  1. [Stage.Gateway] compiles a Gateway's own listeners. No ListenerSet can
//     displace them.
//  2. [Stage.ListenerSet] compiles the listeners of a set, if its Gateway admits it.
//  3. [Stage.Merge] finds which of a set's listeners conflict with those of the
//     Gateway or of an older set.
//
// Once routes have attached, [Stage.Status] gives a parent's status.
package listener
