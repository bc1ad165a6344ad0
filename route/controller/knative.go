package controller

// The leader creates the HTTPRoutes and placeholders that Knative Routes ask for.
// They then arrive through the watches, and are compiled like any others.

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/subroute"
)

// knativeTrigger has one key for everything: Routes compete for names and hosts,
// so they are planned together.
func knativeTrigger(changed api.Object) (api.Key, bool) {
	return api.Key{}, knativeReads(changed)
}

func knativeReads(o api.Object) bool {
	switch o := o.(type) {
	case *api.KnativeRoute, *api.KnativeConfiguration, *api.KnativeService, *api.Service, *api.HTTPRoute, *api.Gateway:
		return true
	case *api.ConfigMap:
		return o.Metadata.Namespace == subroute.SettingsNamespace
	case *api.EndpointSlice:
		return ownerName(o, api.GroupKnative, "Route") != "" || ownerName(o, api.GroupKnative, "Service") != ""
	}
	return false
}

func (c *Controller) syncKnative(ctx context.Context, _ api.Key) error {
	objects, served := c.store.listWithSnapshot(slices.Concat(routingKinds, knativeKinds)...)
	objects = slices.DeleteFunc(objects, func(o api.Object) bool { return !knativeReads(o) })
	settings, problems := subroute.ReadSettings(objects, func(data []byte, v any) error { return yaml.Unmarshal(data, v) })
	for _, problem := range problems {
		c.log.Info("reading Knative's settings", "problem", problem)
	}
	var errs []error
	for _, plan := range subroute.Expand(objects, settings, subroute.Options{}) {
		if err := c.carryOut(ctx, plan, served.table); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", plan.Route.Key(), err))
		}
	}
	return summarize(errs)
}

func (c *Controller) carryOut(ctx context.Context, plan *subroute.Plan, table *route.Table) error {
	steps := plan.Steps(table.Status)
	for _, step := range steps {
		if err := c.take(ctx, step); err != nil {
			return fmt.Errorf("%s: %w", step, err)
		}
	}
	// Each step comes back as a change. The status waits for that, and so
	// speaks of HTTPRoutes that are being served. A Route that only stands for
	// a Knative Service is in no cluster, and gets none.
	if o, _ := c.store.get(plan.Route.Key()); len(steps) == 0 && o.parsed == plan.Route {
		_, err := c.writeStatus(ctx, o.parsed, plan.Status(table.Status))
		return err
	}
	return nil
}

func (c *Controller) take(ctx context.Context, step subroute.Step) error {
	if step.Op == subroute.Delete {
		return c.delete(ctx, step.Object)
	}
	client, u, err := c.prepare(step.Object.Key(), step.Object)
	if err != nil {
		return err
	}
	if step.Op == subroute.Create {
		_, err = client.Create(ctx, u, metav1.CreateOptions{FieldManager: fieldManager})
		return err
	}
	stored, _ := c.store.get(step.Object.Key())
	u.SetFinalizers(stored.finalizers)
	_, err = client.Update(ctx, u, metav1.UpdateOptions{FieldManager: fieldManager})
	return err
}
