package routeflag

import (
	"errors"
	"flag"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/feature"
)

// Flags holds the values of the flags. The zero value has routekit's defaults.
type Flags struct {
	// Controller is the value of --controller. What it holds when Register is
	// called is the flag's default.
	Controller string
	// TrustedProxies has the values of --trusted-proxy.
	TrustedProxies []netip.Prefix

	addresses map[string][]netip.Prefix
	options   []*route.Option // one for each flag that option declared; nil while it is off
}

// Register declares the flags in set.
func (f *Flags) Register(set *flag.FlagSet) {
	set.StringVar(&f.Controller, "controller", f.Controller, "only the Gateways whose class names the controller `NAME`")
	set.Func("address", "`NAME=CIDR` gives a NamedAddress an address; repeats", f.addAddress)
	set.Func("trusted-proxy", "believe X-Forwarded-* from peers in this `CIDR`; repeats", f.addTrustedProxies)
	f.toggle(set, "keep-slashes", "do not merge repeated slashes in paths", route.KeepSlashes())
	f.toggle(set, "allow-external-names", "let ExternalName Services and external XBackends be backends", route.AllowExternalNames())
	f.toggle(set, "allow-ambiguous-paths", "forward a path that a backend could read as a guarded one", route.AllowAmbiguousPaths())
	f.toggle(set, "share-hostnames", "let an HTTPRoute and a GRPCRoute have the same hostname", route.ShareHostnames())
	set.Func("match-budget", "multiply the limits on what a route's matches may cost by `N`", f.option(parseMatchBudget))
	set.Func("without-features", "fail what needs one of the features `NAME,...`; repeats", f.addLacking)
}

// Options returns the compile options that the flags ask for.
func (f *Flags) Options() []route.Option {
	var options []route.Option
	if f.Controller != "" {
		options = append(options, route.WithControllerName(f.Controller))
	}
	if len(f.addresses) > 0 {
		options = append(options, route.WithNamedAddresses(func(name string) []netip.Prefix { return f.addresses[name] }))
	}
	for _, option := range f.options {
		if *option != nil {
			options = append(options, *option)
		}
	}
	return slices.Clip(options)
}

// option returns the setter of a flag whose text parse turns into an option, or into
// nil for none. If the flag is given twice, the last one counts.
func (f *Flags) option(parse func(text string) (route.Option, error)) func(string) error {
	chosen := new(route.Option)
	f.options = append(f.options, chosen)
	return func(text string) (err error) {
		*chosen, err = parse(text)
		return err
	}
}

// toggle declares a flag without a value, which turns an option on.
func (f *Flags) toggle(set *flag.FlagSet, name, usage string, option route.Option) {
	set.BoolFunc(name, usage, f.option(func(text string) (route.Option, error) {
		switch on, err := strconv.ParseBool(text); {
		case err != nil:
			return nil, errors.New("want true or false")
		case on:
			return option, nil
		}
		return nil, nil
	}))
}

func parseMatchBudget(text string) (route.Option, error) {
	times, err := strconv.Atoi(text)
	if err != nil || times < 1 {
		return nil, errors.New("want a whole number from 1 up")
	}
	return route.WithMatchBudget(times), nil
}

func (f *Flags) addLacking(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		all := feature.All()
		i := slices.IndexFunc(all, func(name feature.Name) bool { return strings.EqualFold(string(name), strings.TrimSpace(text)) })
		if i < 0 {
			return fmt.Errorf("no feature is named %q; there are: %s", text, strings.Trim(fmt.Sprint(all), "[]"))
		}
		f.options = append(f.options, new(route.WithoutFeatures(all[i])))
	}
	return nil
}

func (f *Flags) addAddress(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("want NAME=CIDR")
	}
	prefix, err := match.ParsePrefix(value)
	if err != nil {
		return err
	}
	if f.addresses == nil {
		f.addresses = map[string][]netip.Prefix{}
	}
	f.addresses[name] = append(f.addresses[name], prefix)
	return nil
}

func (f *Flags) addTrustedProxies(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		prefix, err := match.ParsePrefix(strings.TrimSpace(text))
		if err != nil {
			return err
		}
		f.TrustedProxies = append(f.TrustedProxies, prefix)
	}
	return nil
}
