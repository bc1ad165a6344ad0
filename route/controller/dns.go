package controller

// The leader keeps a DNSEndpoint beside each route that asks for records, and
// external-dns publishes them. Routes compete for names, so all are planned together.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

type dnsWriter struct {
	*Controller
	warned map[string]bool // what the last sync had to warn of
}

func (c *Controller) dnsJob() job {
	w := &dnsWriter{Controller: c}
	return job{name: "dns", trigger: dnsTrigger, sync: w.sync, delay: 500 * time.Millisecond}
}

func dnsTrigger(changed api.Object) (api.Key, bool) {
	key := changed.Key()
	return api.Key{}, key.Group == api.GroupGateway || kindOf(key) == dnsEndpointKind
}

func (w *dnsWriter) sync(ctx context.Context, _ api.Key) error {
	stored, served := w.store.listWithSnapshot(dnsEndpointKind)
	dns, err := served.table.DNS(*w.config.DNS)
	if err != nil {
		return err
	}
	w.warn(dns.Warnings)

	// A record that moves to another route is written there before it goes here.
	var errs []error
	wanted := make(map[api.Key]bool)
	for owner, records := range byRoute(dns.Records) {
		for _, e := range (&route.DNS{Records: records}).Endpoints() {
			spec, _ := json.Marshal(e.Spec) // it holds only strings and numbers
			o := &api.Custom{APIVersion: e.APIVersion, Kind: e.Kind, Metadata: e.Metadata, Spec: spec}
			o.Metadata.Annotations = map[string]string{controllerAnnotation: w.config.Name}
			o.Metadata.OwnerReferences = w.ownedBy(served.table.Route(owner).Object)
			wanted[o.Key()] = true
			errs = append(errs, w.ensure(ctx, o, func(stored api.Object) bool {
				var have route.DNSEndpoint
				return json.Unmarshal(stored.(*api.Custom).Spec, &have.Spec) == nil && sameRecords(have.Spec.Endpoints, e.Spec.Endpoints)
			}))
		}
	}
	for _, o := range stored {
		if w.owns(o) && !wanted[o.Key()] {
			errs = append(errs, w.delete(ctx, o))
		}
	}
	return summarize(errs)
}

// byRoute gives each record to the oldest route that asks for it.
func byRoute(records []target.DNSRecord) map[api.Key][]target.DNSRecord {
	groups := make(map[api.Key][]target.DNSRecord)
	for _, r := range records {
		kind, rest, _ := strings.Cut(r.Reasons[0].Route, "/")
		namespace, name, _ := strings.Cut(rest, "/")
		key := api.Key{Group: api.GroupGateway, Kind: kind, Namespace: namespace, Name: name}
		groups[key] = append(groups[key], r)
	}
	return groups
}

// sameRecords compares as JSON, where an empty list is the same as none.
func sameRecords(a, b []target.DNSRecord) bool {
	x, _ := json.Marshal(a)
	y, _ := json.Marshal(b)
	return slices.Equal(x, y)
}

// warn logs each warning when it appears, and not again while it lasts.
func (w *dnsWriter) warn(warnings api.Problems) {
	current := make(map[string]bool)
	for _, warning := range warnings {
		text := warning.String()
		if current[text] = true; !w.warned[text] {
			w.log.Info("a route's DNS records are not as it asks", "warning", text)
		}
	}
	w.warned = current
}

// summarize joins the first few errors, since one cause can fail every route.
func summarize(errs []error) error {
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	if len(errs) > 3 {
		errs = append(errs[:3], fmt.Errorf("and %d more", len(errs)-3))
	}
	return errors.Join(errs...)
}
