package filter

// A Describer is a filter that can say what it does without running. Tools that
// explain and compare routes use that.
type Describer interface {
	Describe() Description
}

// A Description is what a [Describer] says of itself.
type Description struct {
	// Summary is one line for people, such as "at most 10 requests a second".
	// Filters that act differently should differ in it. It must hold no secret.
	Summary string
	// Pure reports that Apply depends on the request alone, and does no I/O.
	// Only then does a dry run apply the filter: see [Exchange.DryRun].
	Pure bool
	// Guards reports that the filter keeps some clients out, as authentication does.
	// No other spelling of a path then leads around it.
	Guards bool
}

// skips reports whether x is a dry run that must not apply f.
func (x *Exchange) skips(f Filter) bool {
	describer, ok := f.(Describer)
	if !ok || x.DryRun == nil {
		return false
	}
	description := describer.Describe()
	if !description.Pure {
		x.DryRun(description)
	}
	return !description.Pure
}
