package route

import (
	"slices"

	"github.com/routekit/routekit/route/feature"
	"github.com/routekit/routekit/route/internal/resolve"
)

// WithoutFeatures lists what the data plane cannot do. A rule that needs one of these
// gets the reason UnsupportedValue. It answers 500. If it is a match that cannot be carried
// out, the rule takes no traffic instead, unless it may be a guard. A listener that needs
// one is not accepted.
//
// The status of a GatewayClass then lists [feature.Supported] of these names. Beside
// [WithFeatures], it lists only those that the two have in common.
// The option may be given several times, and the lists add up.
func WithoutFeatures(names ...feature.Name) Option {
	return func(o *options) {
		if o.rules.Lacks == nil {
			o.rules.Lacks = resolve.Lacks{}
		}
		for _, name := range names {
			o.rules.Lacks[name] = true
		}
	}
}

// settleFeatures derives the features of a class, once all options are known.
func (o *options) settleFeatures() {
	if o.rules.Lacks == nil {
		return
	}
	var lacking []feature.Name
	for name := range o.rules.Lacks {
		lacking = append(lacking, name)
	}
	claimed := o.listeners.Features
	o.listeners.Features = nil
	for _, name := range feature.Supported(lacking...) {
		if claimed == nil || slices.Contains(claimed, string(name)) {
			o.listeners.Features = append(o.listeners.Features, string(name))
		}
	}
}
