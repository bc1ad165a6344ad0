package main

import (
	"testing"

	"github.com/routekit/routekit/conformance"
)

// What the specification requires of the features that this router has.
var claims = []conformance.Option{
	conformance.Levels(conformance.Spec),
	conformance.Features("path", "hostname", "header", "query", "method", "precedence", "listener-isolation"),
}

func TestRouter(t *testing.T) { conformance.Run(t, new(driver), claims...) }

func FuzzRouter(f *testing.F) { conformance.Fuzz(f, new(driver), claims...) }
