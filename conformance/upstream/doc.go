// Package upstream checks routekit against Gateway API's own material.
//
// Its tests carry the build tag "cluster". They run the official conformance
// suite, and routekit's own controller tests, against examples/controller and a
// real kube-apiserver. The script run.sh beside this file prepares and starts
// them; "make conformance" calls it.
package upstream
