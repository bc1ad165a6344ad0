// Package spec reads what objects say, before anything is looked up.
//
// An object of one of the five route kinds goes in, and a [Route] comes out: its
// parents, hostnames and rules in one form, so that no stage has a case for each
// kind. The package also turns references into keys, intersects hostnames, and
// ranks objects by age.
package spec
